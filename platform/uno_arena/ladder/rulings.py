"""What the staff can strike from a ladder. The ratings then come out as if it had never played."""

from django.db import transaction
from django.db.models import Min
from django.utils import timezone

from uno_arena.accounts.models import User
from uno_arena.bots.lifecycle import check_room
from uno_arena.bots.models import Bot, Version
from uno_arena.core.errors import ConflictError, InvalidError
from uno_arena.core.text import storable
from uno_arena.ladder.results import SECONDS_AT_A_TIME, apply_results, rebuild, rewind
from uno_arena.leagues.access import require_staff
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.models import Match
from uno_arena.matches.results import void_match

MAX_REASON = 500


def void_result(actor: User, match: Match, reason: str) -> None:
    """Void a match at any stage. A tournament's is played again if its duel is still open."""
    require_staff(actor, match.league)
    with transaction.atomic():
        lock_league(match.league_id)
        match.refresh_from_db()
        if match.status == Match.Status.VOID:
            raise ConflictError("This match is void already.")
        if match.played and match.kind in (Match.Kind.TOURNAMENT, Match.Kind.GRADING):
            raise ConflictError(
                "A tournament's results stand, since later duels may rest on them. "
                "Disqualify the bot, or run the tournament again."
            )
        if void_match(match, _checked_reason(reason)):
            rewind(match.league, match.rating_order)
    apply_results(match.league)


def disqualify(actor: User, bot: Bot, reason: str) -> None:
    """Take every version off the ladder, and every match that one played out of the ratings."""
    require_staff(actor, bot.league)
    with transaction.atomic():
        lock_league(bot.league_id)
        bot.disqualified_at, bot.disqualified_reason = timezone.now(), _checked_reason(reason)
        bot.save(update_fields=["disqualified_at", "disqualified_reason"])
        for match in Match.objects.pending().with_seat(version__bot=bot):
            void_match(match, "One of its bots was disqualified.")
        _rewind_to_first_match(bot)
    apply_results(bot.league)


def reinstate(actor: User, bot: Bot) -> None:
    """Undo a disqualification. The bot's matches count again, in their old order."""
    require_staff(actor, bot.league)
    with transaction.atomic():
        league = lock_league(bot.league_id)
        bot.refresh_from_db()
        if not bot.disqualified:
            raise ConflictError("This bot is not disqualified.")
        if not bot.house and bot.versions.filter(status=Version.Status.ACTIVE).exists():
            check_room(bot.owner_id, league, None)
        bot.disqualified_at, bot.disqualified_reason = None, ""
        bot.save(update_fields=["disqualified_at", "disqualified_reason"])
        _rewind_to_first_match(bot)
    apply_results(bot.league)


def order_rebuild(actor: User, league: League) -> None:
    """Start a rebuild. A short one is done on return, and the scheduler finishes a long one."""
    require_staff(actor, league)
    rebuild(league, SECONDS_AT_A_TIME)


def _rewind_to_first_match(bot: Bot) -> None:
    played = Match.objects.filter(seats__version__bot=bot, seats__rated=True)
    rewind(bot.league, played.aggregate(first=Min("rating_order"))["first"])


def _checked_reason(reason: str) -> str:
    reason = storable(reason).strip()
    if not 0 < len(reason) <= MAX_REASON:
        raise InvalidError(
            f"Give a reason of up to {MAX_REASON} characters. Everyone in the league can read it.",
            field="reason",
        )
    return reason
