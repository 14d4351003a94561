"""The house bots, which every league has. They are stored like any upload."""

import hashlib
from functools import cache
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from arena.house import HOUSE_BOTS
from sandbox.bundle import Bundle
from sandbox.intake import house_bundle, write_zip
from uno_arena.accounts.models import User
from uno_arena.accounts.users import house_user
from uno_arena.bots.lifecycle import withdraw
from uno_arena.bots.models import Bot, Version
from uno_arena.bots.pieces import Pieces
from uno_arena.bots.uploads import bundle_of, store_version
from uno_arena.core.errors import ConflictError
from uno_arena.leagues.access import require_teacher
from uno_arena.leagues.models import League, lock_league

#: Seconds for a game, of the house bots that are known to be slow before a match measures them.
_SPEEDS = {"search": 1.5, "master": 0.045}


class _File(NamedTuple):
    name: str
    data: bytes
    sha256: str


@transaction.atomic
def add_house_bots(league: League) -> None:
    """Add the house bots that a league lacks. One that a release changed gets a new version.

    Safe to repeat. One that the staff retired stays retired, and a sealed league is left alone.
    A league with a deadline and entries keeps its versions, until `switch_house_bots`.
    """
    league = lock_league(league.pk)
    if league.sealed_at:
        return
    house, _ = league.entrants.get_or_create(contact=house_user())
    for name in HOUSE_BOTS:
        bot, _ = league.bots.get_or_create(entrant=house, name=name, house=True)
        if not bot.versions.exists():
            _add_version(bot)
    if not _is_under_way(league):
        for version in outdated_house_bots(league):
            _add_version(version.bot)


@transaction.atomic
def switch_house_bots(actor: User, league: League) -> list[Version]:
    """Replace the house bots that a league has kept with this release's, and return those."""
    require_teacher(actor, league)
    if lock_league(league.pk).sealed_at:
        raise ConflictError("The season is over, and its standings no longer change.")
    return [_add_version(version.bot) for version in outdated_house_bots(league)]


def outdated_house_bots(league: League) -> list[Version]:
    """The house bots on the ladder that this release has another version of."""
    active = league.versions.active().filter(bot__house=True, bot__name__in=HOUSE_BOTS)
    return [each for each in active.select_related("bot").order_by("bot") if not is_installed(each)]


def is_installed(version: Version) -> bool:
    """Whether this is a house bot as this release has it. Any other version needs a sandbox."""
    name = version.bot.name
    return version.bot.house and name in HOUSE_BOTS and version.sha256 == _file_of(name).sha256


def house_versions(league: League) -> dict[str, Version]:
    """Each house bot's newest version by name, even if it has been retired from the ladder."""
    versions = league.versions.filter(bot__house=True).select_related("bot").order_by("number")
    return {version.bot.name: version for version in versions}


def leagues_house_bundle(league: League, name: str) -> Bundle:
    """A house bot's files as the league has them, or as they are installed if it has none."""
    version = house_versions(league).get(name)
    return bundle_of(version.pk) if version else house_bundle(name)


def _is_under_way(league: League) -> bool:
    entries = league.versions.filter(bot__house=False).not_secret()
    return bool(league.closes_at) and entries.exclude(status=Version.Status.REJECTED).exists()


def _add_version(bot: Bot) -> Version:
    file = _file_of(bot.name)
    withdraw(bot.versions.all(), "Replaced in a new release.")
    version = Version(
        league_id=bot.league_id,
        status=Version.Status.ACTIVE,
        filename=file.name,
        size=len(file.data),
        sha256=file.sha256,
        seconds_per_game=_SPEEDS.get(bot.name),
        stays_slow=bot.name in _SPEEDS,
        checked_at=timezone.now(),
    )
    return store_version(bot, version, Pieces(file.data, house_bundle(bot.name)))


@cache
def _file_of(name: str) -> _File:
    """An installed house bot, as it would be uploaded."""
    path = HOUSE_BOTS[name]
    data = write_zip(house_bundle(name)) if path.is_dir() else path.read_bytes()
    filename = f"{name}.zip" if path.is_dir() else path.name
    return _File(filename, data, hashlib.sha256(data).hexdigest())
