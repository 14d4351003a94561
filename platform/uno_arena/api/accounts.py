"""The caller's own account: their details, their bots and their tokens."""

from datetime import datetime
from functools import partial

from ninja import Query, Router, Schema, Status
from pydantic import BaseModel, Field

from uno_arena.accounts import tokens, users
from uno_arena.api.auth import SignedRequest
from uno_arena.api.bots.bots import Bot
from uno_arena.api.paging import Page, Paging
from uno_arena.bots import models
from uno_arena.bots.reader import Reader
from uno_arena.workflows.accounts import delete_account
from uno_arena.workflows.lookup import find

router = Router(tags=["Account"])


class Account(BaseModel):
    username: str
    email: str
    admin: bool


class ApiToken(BaseModel, from_attributes=True):
    id: int
    label: str
    prefix: str
    created_at: datetime
    last_used_at: datetime | None


class NewApiToken(ApiToken):
    token: str = Field(description="It is shown only now.")


class Label(Schema):
    label: str = Field("", max_length=60)


class Proof(Schema):
    current_password: str = Field(description="A token alone can't take over an account.")


class NewPassword(Proof):
    password: str


class NewEmail(Proof):
    email: str = Field(max_length=254, description="Empty to have none.")


@router.get("/me", response=Account)
def get_account(request: SignedRequest) -> Account:
    user = request.auth
    return Account(username=user.username, email=user.email, admin=user.is_admin)


@router.put("/me/password", response={204: None})
def change_password(request: SignedRequest, body: NewPassword) -> Status[None]:
    """Sets a new password, and ends your sessions in the pages. Your tokens keep working."""
    users.check_password(request.auth, body.current_password)
    users.change_password(request.auth, body.password)
    return Status(204, None)


@router.put("/me/email", response=Account)
def change_email(request: SignedRequest, body: NewEmail) -> Account:
    users.check_password(request.auth, body.current_password)
    users.change_email(request.auth, body.email)
    return get_account(request)


@router.post("/me/delete", response={204: None})
def delete_own_account(request: SignedRequest, body: Proof) -> Status[None]:
    """Erases you and your code for good. Your bots' names and results stay.

    A team keeps its bots, and a class keeps your name and the work that you uploaded.
    """
    users.check_password(request.auth, body.current_password)
    delete_account(request.auth)
    return Status(204, None)


@router.get("/me/bots", response=Page[Bot])
def list_own_bots(request: SignedRequest, paging: Query[Paging]) -> Page[Bot]:
    """Your own bots and your teams', and any other to which you have uploaded a version."""
    every = models.Bot.objects
    own = every.owned_by(request.auth) | every.filter(pk__in=request.auth.uploads.values("bot"))
    bots = own.visible_to(request.auth).select_related("league", "entrant__contact")
    return paging.of_rows(bots.order_by("pk"), partial(Bot.of, reader=Reader(request.auth)))


@router.get("/me/tokens", response=Page[ApiToken])
def list_tokens(request: SignedRequest, paging: Query[Paging]) -> Page[ApiToken]:
    return paging.of_rows(request.auth.tokens.order_by("pk"), ApiToken.model_validate)


@router.post("/me/tokens", response={201: NewApiToken})
def make_token(request: SignedRequest, body: Label) -> Status[NewApiToken]:
    token, secret = tokens.issue_token(request.auth, body.label)
    return Status(201, NewApiToken(**dict(ApiToken.model_validate(token)), token=secret))


@router.delete("/me/tokens/{id}", response={204: None})
def revoke_token(request: SignedRequest, id: int) -> Status[None]:
    tokens.revoke_token(request.auth, find(request.auth.tokens.all(), pk=id).pk)
    return Status(204, None)
