"""The API's routes, put together, with their schema and its browsable page."""

from importlib.metadata import version
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, path, re_path
from ninja import NinjaAPI, Swagger
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation

from uno_arena.api import (
    accounts,
    entrants,
    flags,
    ladder,
    leagues,
    matches,
    practice,
    replays,
    tournaments,
)
from uno_arena.api.auth import OptionalToken, Token
from uno_arena.api.bodies import SmallJson
from uno_arena.api.bots import bots, versions
from uno_arena.api.classroom import courses, marks, people, schemes
from uno_arena.api.errors import Error, explaining_wrong_method, handle_errors, no_such_route

_ERROR = {
    "description": "Refused",
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}},
}


class Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        """Adds what holds for every route: how it refuses, and whether it can do with no token."""
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Error"] = Error.model_json_schema()
        del schema["components"]["securitySchemes"][OptionalToken.__name__]
        for route in schema["paths"].values():
            for operation in route.values():
                operation["responses"]["4XX"] = _ERROR
                if operation["security"] == [{OptionalToken.__name__: []}]:
                    operation["security"] = [{Token.__name__: []}, {}]
        return schema

    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__


api = Api(
    title="Uno Arena",
    version=version("uno-arena"),
    description="What an author or a spectator can do. Writes and private leagues need a "
    "token from your account page.",
    urls_namespace="api",
    auth=Token(),
    parser=SmallJson(),
    # Without this, the page would send the schema to a validator on another host.
    docs=Swagger(settings={"validatorUrl": None}),
)
handle_errors(api)
for area in (
    *(leagues, ladder, bots, versions, matches, replays, tournaments, practice),
    *(accounts, entrants, courses, people, schemes, marks, flags),
):
    api.add_router("", area.router)

# The API goes by tokens, so the pages' demand for a session must not apply to it.
for _route in (_urls := api.urls)[0]:
    if isinstance(_route, URLPattern):
        view = no_such_route if _route.name == "api-root" else _route.callback
        _route.callback = login_not_required(explaining_wrong_method(view))

urlpatterns = [
    path("", _urls),
    re_path("", login_not_required(no_such_route), name="no-such-api-route"),
]
