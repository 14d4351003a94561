"""Unrated matches that an entrant asks for."""

from django.conf import settings
from django.db import transaction

from uno_arena.accounts.models import User, Viewer
from uno_arena.bots.access import owns
from uno_arena.bots.models import Bot, Version
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError
from uno_arena.core.rate_limits import spend
from uno_arena.leagues.access import is_staff
from uno_arena.leagues.models import lock_league
from uno_arena.matches.models import Match
from uno_arena.matches.queue import queue_match
from uno_arena.matches.results import void_match
from uno_arena.matches.seating import fill_table


def may_challenge(user: User, opponent: Version) -> bool:
    """Whether this can be the user's opponent: any active version, or an older one of their own."""
    if opponent.bot.is_secret and not is_staff(user, opponent.league):
        return False
    own = owns(user, opponent.bot) and opponent.passed_check
    return (own or opponent.status == Version.Status.ACTIVE) and not opponent.bot.disqualified


def challenge(user: User, version: Version, opponent: Version) -> Match:
    """Queue the user's version against any active one in its league, or another of their own.

    A challenge that is refused does not count towards the hourly limit.
    """
    if not owns(user, version.bot):
        raise NotAllowedError("You can only challenge with a bot of your own.")
    if not version.passed_check or version.bot.disqualified:
        raise ConflictError("Only a bot that has passed its check, and is not disqualified, plays.")
    if opponent.league_id != version.league_id or opponent.pk == version.pk:
        raise InvalidError("Choose another version from the same league.", field="opponent")
    if not may_challenge(user, opponent):
        raise ConflictError(
            "Choose a bot that is on the ladder, or an older version of your own.", field="opponent"
        )
    table, _ = fill_table(version.league, [version, opponent])
    with transaction.atomic():
        spend("challenges", user.pk, settings.CHALLENGES_PER_HOUR)
        return queue_match(
            version.league,
            table,
            kind=Match.Kind.CHALLENGE,
            rated=False,
            share=version.bot.share,
        )


def may_cancel(viewer: Viewer, match: Match) -> bool:
    """Whether it is the viewer's own challenge, and not over yet."""
    pending = match.status in {Match.Status.QUEUED, Match.Status.RUNNING}
    return pending and isinstance(viewer, User) and _is_own_challenge(viewer, match)


@transaction.atomic
def cancel_challenge(user: User, match: Match) -> None:
    """Void the user's challenge, even in mid-play. It still counts towards the hourly limit."""
    if not _is_own_challenge(user, match):
        raise NotAllowedError("You can only cancel a challenge that you made.")
    lock_league(match.league_id)
    match.refresh_from_db()
    if not may_cancel(user, match):
        raise ConflictError(f"This challenge is already {match.status}.")
    void_match(match, "Its challenger cancelled it.")


def _is_own_challenge(user: User, match: Match) -> bool:
    challenger = match.seats.filter(position=0, version__bot__in=Bot.objects.owned_by(user))
    return match.kind == Match.Kind.CHALLENGE and challenger.exists()
