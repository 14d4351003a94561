"""The three places where a page shows why an operation was refused."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponseBase

from uno_arena.core.errors import RateLimitError, RefusalError
from uno_arena.web.errors import error_page

Arguments = ParamSpec("Arguments")
Request = TypeVar("Request", bound=HttpRequest)
View = Callable[Concatenate[Request, Arguments], HttpResponseBase]


@contextmanager
def refusal_in_form(form: BaseForm) -> Iterator[None]:
    """Show a refusal beside the field at fault, with all that was typed still there."""
    try:
        yield
    except RefusalError as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """Show a refusal at the top of the next page, for an action that is only a button."""
    try:
        yield
    except RefusalError as refusal:
        messages.error(request, str(refusal))


def refusal_as_page(heading: str) -> Callable[[View[Request, Arguments]], View[Request, Arguments]]:
    """Show a refusal in place of the whole page, with its own status."""

    def decorate(view: View[Request, Arguments]) -> View[Request, Arguments]:
        @wraps(view)
        def guarded(
            request: Request, /, *args: Arguments.args, **kwargs: Arguments.kwargs
        ) -> HttpResponseBase:
            try:
                return view(request, *args, **kwargs)
            except RefusalError as refusal:
                page = error_page(request, refusal.status, heading, str(refusal))
                if isinstance(refusal, RateLimitError):
                    page["Retry-After"] = refusal.retry_after
                return page

        return guarded

    return decorate
