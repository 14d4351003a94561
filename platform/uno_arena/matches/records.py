"""Reading what a match left behind, and letting it go when it is old."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from itertools import islice
from typing import TypeVar

from django.db.models import QuerySet

from arena.records.record import Record, RecordError
from sandbox.host.report import Note
from uno_arena.accounts.models import Viewer
from uno_arena.bots.access import may_inspect
from uno_arena.core.errors import ConflictError, GoneError, NotAllowedError
from uno_arena.leagues.access import is_staff
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match, Seat, StoredNotes, StoredRecord

_KEPT_FOR_EVER = [Match.Kind.TOURNAMENT, Match.Kind.GRADING]
_DELETED_AT_ONCE = 500

Stored = TypeVar("Stored", StoredRecord, StoredNotes)


def expired() -> GoneError:
    return GoneError("This match's games have expired. Its result is kept.")


def check_may_study(viewer: Viewer, match: Match) -> None:
    """Raise unless the viewer, who can see the match, may also see its moves."""
    if not _may_study(viewer, match):
        raise NotAllowedError("A secret bot plays in this match, so only staff see its games.")


def check_replayable(match: Match) -> None:
    """Raise unless the match has a record, without reading it."""
    if not match.played:
        raise ConflictError(f"This match has no log, because it is {match.status}.")
    if not StoredRecord.objects.filter(match=match).exists():
        raise expired()


def load_record(match: Match) -> Record:
    stored = StoredRecord.objects.filter(match=match).first()
    if stored is None or not match.played:
        check_replayable(match)
        raise expired()
    try:
        return Record.unpack(bytes(stored.data))
    except RecordError as error:
        raise GoneError(f"{error} Its result is kept.") from None


def may_read_notes(viewer: Viewer, seat: Seat) -> bool:
    """Whether the viewer may see a bot's output. It can print cards, so secret boards hide it."""
    if seat.match.staff_only and not seat.match.readers.filter(pk=viewer.pk or 0).exists():
        return is_staff(viewer, seat.match.league)
    return may_inspect(viewer, seat.version) and _may_study(viewer, seat.match)


def void_reason_for(viewer: Viewer, match: Match) -> str:
    """In a class, the reason is for the staff and the entrants who sat in the match."""
    if match.void_reason and League.objects.classes().filter(pk=match.league_id).exists():
        told = any(may_inspect(viewer, seat.version) for seat in match.seats.all())
        return match.void_reason if told else ""
    return match.void_reason


def load_notes(viewer: Viewer, seat: Seat) -> list[Note]:
    """Return what a bot printed and raised, unless it has expired or isn't for this viewer."""
    stored = StoredNotes.objects.filter(seat=seat).first()
    if stored is None or not may_read_notes(viewer, seat):
        return []
    return unpack_notes(bytes(stored.data))


def unpack_notes(data: bytes) -> list[Note]:
    return [Note(**fields) for fields in json.loads(zlib.decompress(data))]


def pack_notes(notes: Sequence[Note]) -> bytes:
    return zlib.compress(json.dumps([asdict(note) for note in notes]).encode())


def expire_records(before: datetime) -> int:
    old = StoredRecord.objects.filter(match__finished_at__lt=before)
    return _delete(old.exclude(match__kind__in=_KEPT_FOR_EVER))


def expire_notes(before: datetime) -> int:
    return _delete(StoredNotes.objects.filter(seat__match__finished_at__lt=before))


def _may_study(viewer: Viewer, match: Match) -> bool:
    return Match.objects.open_to(viewer).filter(pk=match.pk).exists()


def _delete(rows: QuerySet[Stored]) -> int:
    """Delete rows a few at a time, so that no writer waits long, and return how many."""
    deleted = 0
    keys = iter(list(rows.values_list("pk", flat=True)))
    while batch := list(islice(keys, _DELETED_AT_ONCE)):
        _, by_model = rows.model.objects.filter(pk__in=batch).only("pk").delete()
        deleted += by_model.get(rows.model._meta.label, 0)
    return deleted
