"""Void a match or disqualify a bot. The ratings are then worked out again without those games."""

from datetime import datetime

from django.db import transaction
from django.db.models import Min, QuerySet
from django.utils import timezone

from uno_arena.accounts.models import User
from uno_arena.bots.lifecycle import check_room
from uno_arena.bots.models import Bot, Version
from uno_arena.core.errors import ConflictError, InvalidError
from uno_arena.core.text import storable
from uno_arena.ladder.results import SECONDS_AT_A_TIME, apply_results, rebuild, rewind
from uno_arena.leagues.access import is_disqualified, require_staff, with_teammates
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.careers import recount_careers
from uno_arena.matches.models import Match, Seat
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
    """Take every version off the ladder, and every match that one played out of all results."""
    require_staff(actor, bot.league)
    with transaction.atomic():
        league = lock_league(bot.league_id)
        _strike_out(league, league.bots.filter(pk=bot.pk), timezone.now(), reason)
    bot.refresh_from_db()
    apply_results(league)


def disqualify_entrant(actor: User, league: League, entrant: User, reason: str) -> None:
    """Disqualify all the bots of an entrant or their team, and keep them from entering another."""
    require_staff(actor, league)
    with transaction.atomic():
        league = lock_league(league.pk)
        bots = league.bots.owned_by(entrant)
        if bots.filter(house=True).exists():
            raise ConflictError("House bots are disqualified one at a time.")
        if is_disqualified(entrant, league):
            raise ConflictError(f"{entrant.username} is disqualified already.")
        now = timezone.now()
        for user in with_teammates(entrant, league):
            league.memberships.update_or_create(user=user, defaults={"disqualified_at": now})
        _strike_out(league, bots, now, reason)
    apply_results(league)


def reinstate(actor: User, bot: Bot) -> None:
    """Undo a disqualification. The bot's matches count again, in their old order."""
    require_staff(actor, bot.league)
    with transaction.atomic():
        league = lock_league(bot.league_id)
        bot.refresh_from_db()
        if not bot.disqualified:
            raise ConflictError("This bot is not disqualified.")
        if is_disqualified(bot.owner, league):
            raise ConflictError(f"Its owner is disqualified. Reinstate {bot.owner.username} first.")
        if not bot.house and bot.versions.filter(status=Version.Status.ACTIVE).exists():
            check_room(bot.owner_id, league, None)
        _put_back(league, league.bots.filter(pk=bot.pk))
    bot.refresh_from_db()
    apply_results(league)


def reinstate_entrant(actor: User, league: League, entrant: User) -> None:
    """Undo an entrant's disqualification. A bot that had one of its own before stays out."""
    require_staff(actor, league)
    with transaction.atomic():
        league = lock_league(league.pk)
        if not is_disqualified(entrant, league):
            raise ConflictError(f"{entrant.username} is not disqualified.")
        members = league.memberships.filter(user__in=with_teammates(entrant, league))
        with_them = members.values("disqualified_at")
        _put_back(league, league.bots.owned_by(entrant).filter(disqualified_at__in=with_them))
        members.update(disqualified_at=None)
    apply_results(league)


def order_rebuild(actor: User, league: League) -> None:
    """Start a rebuild. A short one is done on return, and the scheduler finishes a long one."""
    require_staff(actor, league)
    rebuild(league, SECONDS_AT_A_TIME)


def _strike_out(league: League, bots: QuerySet[Bot], at: datetime, reason: str) -> None:
    reason = _checked_reason(reason)
    bot_ids = list(bots.filter(disqualified_at=None).values_list("pk", flat=True))
    Bot.objects.filter(pk__in=bot_ids).update(disqualified_at=at, disqualified_reason=reason)
    for match in Match.objects.pending().with_seat(version__bot__in=bot_ids):
        void_match(match, "One of its bots was disqualified.")
    _count_again(league, bot_ids)


def _put_back(league: League, bots: QuerySet[Bot]) -> None:
    bot_ids = list(bots.values_list("pk", flat=True))
    Bot.objects.filter(pk__in=bot_ids).update(disqualified_at=None, disqualified_reason="")
    _count_again(league, bot_ids)


def _count_again(league: League, bot_ids: list[int]) -> None:
    """Rewind the ratings to these bots' first match, and recount their opponents' totals."""
    played = Match.objects.with_seat(version__bot__in=bot_ids, rated=True)
    rewind(league, played.aggregate(first=Min("rating_order"))["first"])
    met = Seat.objects.filter(match__in=played, rated=True)
    recount_careers(met.values_list("version", flat=True).order_by().distinct())


def _checked_reason(reason: str) -> str:
    reason = storable(reason).strip()
    if not 0 < len(reason) <= MAX_REASON:
        raise InvalidError(
            f"Give a reason of up to {MAX_REASON} characters. Everyone in the league can read it.",
            field="reason",
        )
    return reason
