"""Keeping the editor's text with the account, so that it is there on any computer."""

from django.db import transaction

from sandbox.limits import KIB
from uno_arena.accounts.models import User
from uno_arena.bots.source import LARGEST_SHOWN
from uno_arena.bots.uploads import NAME_LENGTH
from uno_arena.core.errors import ConflictError, OversizeError
from uno_arena.core.text import storable
from uno_arena.leagues.models import League
from uno_arena.practice.models import Draft

#: The editor can open any file that a page can show, so a draft can hold one too.
LARGEST_DRAFT = LARGEST_SHOWN


def draft_of(user: User, league: League) -> Draft | None:
    return user.drafts.filter(league=league).first()


@transaction.atomic
def save_draft(
    user: User, league: League, *, name: str, code: str, lesson: int, revision: int
) -> Draft:
    """Replace the draft, unless that would lose code which was saved since `revision`."""
    code = storable(code).replace("\r\n", "\n")
    if len(code.encode()) > LARGEST_DRAFT:
        raise OversizeError(
            f"A draft may be at most {LARGEST_DRAFT // KIB} KiB. You can still try it or upload it."
        )
    draft, new = Draft.objects.select_for_update().get_or_create(user=user, league=league)
    if not new and draft.revision != revision and draft.code != code:
        raise ConflictError("Your draft has been changed in another tab, or on another computer.")
    if new or draft.code != code:
        draft.revision += 1
    draft.name, draft.code, draft.lesson = storable(name, NAME_LENGTH), code, lesson
    draft.save()
    return draft
