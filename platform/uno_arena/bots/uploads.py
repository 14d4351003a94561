"""Receiving an upload. Its code is read and stored here, and never run."""

import hashlib
import io
import re
import unicodedata
from datetime import datetime
from typing import BinaryIO

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from sandbox.bundle import Bundle
from sandbox.intake import IntakeError, TooLargeError, as_house, read_upload
from sandbox.limits import MIB
from uno_arena.accounts.models import User
from uno_arena.bots.lifecycle import check_room
from uno_arena.bots.models import Bot, Upload, Version
from uno_arena.bots.pieces import Pieces
from uno_arena.bots.storage import check_quota, save_upload
from uno_arena.core.errors import InvalidError, NotAllowedError, OversizeError
from uno_arena.core.rate_limits import spend
from uno_arena.core.text import is_visible, storable
from uno_arena.entrants.access import check_may_enter, enter, entrant_of
from uno_arena.entrants.models import Entrant
from uno_arena.jobs.dispatcher import add_job
from uno_arena.jobs.models import Job
from uno_arena.jobs.queues import Queue
from uno_arena.leagues.access import staff_role
from uno_arena.leagues.models import League, lock_league

NAME_LENGTH = 40

# Stands in for a deleted account's code. It fails to load, so a tournament gets a forfeit.
_DELETED = Bundle({"bot.py": b'raise SystemExit("This bot has been deleted.")'}, "bot.py")


def upload(
    user: User,
    league: League,
    name: str,
    stream: BinaryIO,
    filename: str,
    *,
    received_at: datetime | None = None,
) -> tuple[Version, bool]:
    """Store a bot's next version, to be checked. Return it, and whether it is new.

    The latest version's own bytes make no new one, but if it was rejected it is judged again:
    the limits, the rules or the site may have changed. A file that is too large is refused. Any
    other that the intake can't use is kept as a rejected version, so all verdicts are in one place.
    """
    received_at = received_at or timezone.now()
    check_may_enter(user, league, received_at)
    name = _checked_name(name)
    limits = league.sandbox_limits
    data = stream.read(limits.upload_mib * MIB + 1)
    sha256 = hashlib.sha256(data).hexdigest()
    entrant = entrant_of(user, league)
    bot = _find_bot(entrant, name) if entrant else None
    if (repeated := _repeated(bot, sha256)) and repeated.status != Version.Status.REJECTED:
        return repeated, False

    if entrant:
        _check_may_add_version(entrant, league, bot)
    # Spent before the intake, which is the costly part whether or not it likes the file.
    spend("uploads", user.pk, settings.UPLOADS_PER_HOUR)
    version = Version(
        league=league,
        filename=base_name(filename),
        size=len(data),
        sha256=sha256,
        uploaded_by=user,
        received_at=received_at,
    )
    try:
        bundle = read_upload(io.BytesIO(data), filename, limits)
    except TooLargeError as error:
        raise OversizeError(storable(str(error)), field="file") from None
    except IntakeError as error:
        bundle = None
        version.status = Version.Status.REJECTED
        version.message = storable(str(error))
        version.checked_at, version.mail_due = timezone.now(), True
    pieces = Pieces(data, bundle)
    check_quota(user, league, pieces)

    with transaction.atomic():
        sealed = lock_league(league.pk).sealed_at
        # Again, since the entrant may have been disqualified while the file was being read.
        check_may_enter(user, league, received_at)
        entrant = enter(user, league)
        bot = _find_bot(entrant, name) or league.bots.create(
            entrant=entrant,
            name=name,
            by_staff=not entrant.team_name and bool(staff_role(user, league)),
        )
        # A second click on the button may have overtaken the first.
        if (repeated := _repeated(bot, sha256)) and repeated.status != Version.Status.REJECTED:
            return repeated, False
        if sealed and version.status == Version.Status.CHECKING:
            # It came in time, and the season ended while it was being read. The scheduler ends
            # the season again once this version is placed.
            League.objects.filter(pk=league.pk).update(sealed_at=None)
        # A teammate's rejected upload stays theirs, so the same file makes a new version.
        rejected = repeated if repeated and repeated.uploaded_by_id == user.pk else None
        if rejected:
            _judge_again(rejected, version, pieces)
        else:
            store_version(bot, version, pieces)
        if version.status == Version.Status.CHECKING:
            share, needs = bot.share, league.needs
            add_job(Job.Kind.CHECK, version.pk, queue=Queue.INTERACTIVE, share=share, needs=needs)
        return version, rejected is None


def store_version(bot: Bot, version: Version, pieces: Pieces) -> Version:
    """Save a version under the bot's next number. The caller holds the league's lock."""
    latest = latest_version(bot)
    version.bot = bot
    version.number = latest.number + 1 if latest else 1
    version.save()
    save_upload(version, pieces)
    return version


def bundle_of(version_id: int) -> Bundle:
    """A version's files, as they are handed to a sandbox."""
    stored = Upload.objects.select_related("version__bot").get(version=version_id)
    bundle = stored.bundle() or _DELETED
    return as_house(bundle) if stored.version.bot.house else bundle


def latest_version(bot: Bot) -> Version | None:
    return bot.versions.order_by("number").last()


def _repeated(bot: Bot | None, sha256: str) -> Version | None:
    latest = latest_version(bot) if bot else None
    return latest if latest and latest.sha256 == sha256 else None


def _judge_again(rejected: Version, resent: Version, pieces: Pieces) -> None:
    """Put a resent file in its rejected version's place, with nothing left of the old verdict."""
    resent.pk, resent.bot, resent.number = rejected.pk, rejected.bot, rejected.number
    resent.save(force_update=True)
    save_upload(resent, pieces)


def _check_may_add_version(entrant: Entrant, league: League, bot: Bot | None) -> None:
    if bot and bot.disqualified:
        raise NotAllowedError(f'"{bot.name}" has been disqualified, and takes no new versions.')
    check_room(entrant, league, bot)


def _find_bot(entrant: Entrant, name: str) -> Bot | None:
    """Fold case here, since the two databases do it differently."""
    return next((bot for bot in entrant.bots.all() if bot.name.casefold() == name.casefold()), None)


def _checked_name(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 1 <= len(name) <= NAME_LENGTH or not name.isprintable() or not is_visible(name):
        raise InvalidError(
            f"Give the bot a name of 1 to {NAME_LENGTH} printable characters.", field="name"
        )
    return name


def base_name(filename: str) -> str:
    """Make a file's name fit to store. It is cut from the left, which keeps the extension."""
    name = re.split(r"[/\\]", filename)[-1]
    return "".join(filter(str.isprintable, name))[-100:] or "bot.py"
