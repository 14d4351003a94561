"""The house bots, which every league has. They are stored like any upload."""

import hashlib

from django.db import transaction
from django.utils import timezone

from arena.house import HOUSE_BOTS
from sandbox.intake import house_bundle, write_zip
from uno_arena.accounts.users import house_user
from uno_arena.bots.lifecycle import withdraw
from uno_arena.bots.models import Version
from uno_arena.bots.pieces import Pieces
from uno_arena.bots.uploads import latest_version, store_version
from uno_arena.leagues.models import League, lock_league

#: Seconds for a game, of the house bots that are known to be slow before a match measures them.
_SPEEDS = {"search": 1.5, "master": 0.045}


@transaction.atomic
def add_house_bots(league: League) -> None:
    """Add the house bots that a league lacks. One that a release changed gets a new version.

    Safe to repeat. One that the staff retired stays retired, and a sealed league is left alone.
    """
    if lock_league(league.pk).sealed_at:
        return
    house, _ = league.entrants.get_or_create(contact=house_user())
    for name, path in HOUSE_BOTS.items():
        bot, _ = league.bots.get_or_create(entrant=house, name=name, house=True)
        bundle = house_bundle(name)
        source = write_zip(bundle) if path.is_dir() else path.read_bytes()
        sha256 = hashlib.sha256(source).hexdigest()
        latest = latest_version(bot)
        if latest and (latest.sha256 == sha256 or not bot.versions.active().exists()):
            continue
        withdraw(bot.versions.all(), "Replaced in a new release.")
        version = Version(
            league=league,
            status=Version.Status.ACTIVE,
            filename=f"{name}.zip" if path.is_dir() else path.name,
            size=len(source),
            sha256=sha256,
            seconds_per_game=_SPEEDS.get(name),
            stays_slow=name in _SPEEDS,
            checked_at=timezone.now(),
        )
        store_version(bot, version, Pieces(source, bundle))


def house_versions(league: League) -> dict[str, Version]:
    """Each house bot's newest version by name, even if it has been retired from the ladder."""
    versions = league.versions.filter(bot__house=True).select_related("bot").order_by("number")
    return {version.bot.name: version for version in versions}
