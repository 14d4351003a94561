"""Registering the code that a league's staff give to everyone."""

import io
from typing import BinaryIO

from django.db import transaction

from sandbox.bundle import Bundle
from sandbox.intake import IntakeError, TooLargeError, read_upload
from sandbox.limits import MIB, Limits
from uno_arena.accounts.models import User
from uno_arena.bots.uploads import base_name
from uno_arena.core.errors import ConflictError, InvalidError, OversizeError
from uno_arena.core.text import storable
from uno_arena.flags.models import Handout
from uno_arena.leagues.access import require_teacher
from uno_arena.leagues.models import League, lock_league

MAX_HANDOUTS = 20
_LIMITS = Limits(upload_mib=2, unpacked_mib=10)


def add_handout(actor: User, league: League, stream: BinaryIO, filename: str) -> Handout:
    """Register a file that would do as an upload. The same file again changes nothing."""
    require_teacher(actor, league)
    data = stream.read(_LIMITS.upload_mib * MIB + 1)
    handout = Handout(league=league, filename=base_name(filename), data=data)
    try:
        files_of(handout)
    except IntakeError as error:
        kind = OversizeError if isinstance(error, TooLargeError) else InvalidError
        raise kind(storable(str(error)), field="file") from None
    with transaction.atomic():
        lock_league(league.pk)
        if same := league.handouts.filter(data=data).first():
            return same
        if league.handouts.count() >= MAX_HANDOUTS:
            raise ConflictError(f"A league has at most {MAX_HANDOUTS} handouts. Remove one first.")
        handout.save()
    return handout


def remove_handout(actor: User, handout: Handout) -> None:
    require_teacher(actor, handout.league)
    handout.delete()


def files_of(handout: Handout) -> Bundle:
    return read_upload(io.BytesIO(handout.data), handout.filename, _LIMITS)
