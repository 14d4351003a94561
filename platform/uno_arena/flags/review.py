"""What people do with flags: staff dismiss or reopen one, and a deleted account takes its own."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from uno_arena.accounts.models import User
from uno_arena.bots.models import Version
from uno_arena.core.errors import InvalidError
from uno_arena.core.text import storable
from uno_arena.flags.models import Fingerprint, Flag
from uno_arena.leagues.access import require_teacher
from uno_arena.leagues.models import lock_league

MAX_NOTE = 500


def dismiss(actor: User, flag: Flag, note: str) -> None:
    """Set a flag aside, with a note that only staff can read."""
    note = storable(note).strip()
    if len(note) > MAX_NOTE:
        raise InvalidError(f"Keep the note to {MAX_NOTE} characters.", field="note")
    _change(actor, flag, dismissed_at=timezone.now(), dismissed_by=actor, note=note)


def reopen(actor: User, flag: Flag) -> None:
    _change(actor, flag, dismissed_at=None, dismissed_by=None)


def forget(versions: QuerySet[Version]) -> None:
    """Erase all that was worked out from these versions' code, and every flag that names them."""
    Fingerprint.objects.filter(version__in=versions).delete()
    erased = set(versions.values_list("pk", flat=True))
    for flag in Flag.objects.filter(league__in=versions.values("league")):
        in_group = flag.kind == Flag.Kind.COPY and erased.intersection(flag.version_ids)
        if in_group or erased & {flag.version_id, flag.other_id}:
            flag.delete()


@transaction.atomic
def _change(actor: User, flag: Flag, **changes: object) -> None:
    require_teacher(actor, flag.league)
    lock_league(flag.league_id)  # Or a screening could write the flag back as it had read it.
    Flag.objects.filter(pk=flag.pk).update(**changes)
