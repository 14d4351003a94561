"""The staff's rulings, with what follows from each for the ratings and the marks.

`seen` is as for `classroom.history.changing_marks`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.db.models import Min, QuerySet
from django.utils import timezone

from uno_arena.accounts.models import User
from uno_arena.bots.lifecycle import check_room
from uno_arena.bots.models import Bot, Version
from uno_arena.classroom.grading import count_days_again, count_results_again
from uno_arena.core.errors import ConflictError, InvalidError
from uno_arena.core.text import storable
from uno_arena.entrants.deadlines import set_deadline
from uno_arena.entrants.models import Entrant
from uno_arena.ladder.results import SECONDS_AT_A_TIME, apply_results, rebuild, rewind
from uno_arena.leagues.access import require_teacher
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.careers import recount_careers
from uno_arena.matches.models import Match, Seat
from uno_arena.matches.results import void_match

MAX_REASON = 500


def void_result(actor: User, match: Match, reason: str) -> None:
    """Void a match at any stage. A tournament's is played again if its duel is still open."""
    require_teacher(actor, match.league)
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


def disqualify(actor: User, bot: Bot, reason: str, *, seen: str | None = None) -> None:
    """Take every version off the ladder, and every match that one played out of all results."""
    with _ruling(actor, bot.league, f"{bot} was disqualified: {reason}", seen) as league:
        _strike_out(league, league.bots.filter(pk=bot.pk), timezone.now(), reason)
    bot.refresh_from_db()


def disqualify_entrant(
    actor: User, entrant: Entrant, reason: str, *, seen: str | None = None
) -> None:
    """Disqualify all of an entrant's bots, and keep it from entering another."""
    with _ruling(actor, entrant.league, f"The entrant was disqualified: {reason}", seen) as league:
        entrant.refresh_from_db()
        if entrant.bots.filter(house=True).exists():
            raise ConflictError("House bots are disqualified one at a time.")
        if entrant.disqualified_at:
            raise ConflictError(f"{entrant} is disqualified already.")
        entrant.disqualified_at = timezone.now()
        entrant.save(update_fields=["disqualified_at"])
        _strike_out(league, entrant.bots.all(), entrant.disqualified_at, reason)


def reinstate(actor: User, bot: Bot, *, seen: str | None = None) -> None:
    """Undo a disqualification. The bot's matches count again, in their old order."""
    with _ruling(actor, bot.league, f"{bot} was reinstated.", seen) as league:
        bot.refresh_from_db()
        if not bot.disqualified:
            raise ConflictError("This bot is not disqualified.")
        if bot.entrant.disqualified_at:
            raise ConflictError(f"Its owner is disqualified. Reinstate {bot.entrant} first.")
        if not bot.house and bot.versions.filter(status=Version.Status.ACTIVE).exists():
            check_room(bot.entrant, league, None)
        _put_back(league, league.bots.filter(pk=bot.pk))
    bot.refresh_from_db()


def reinstate_entrant(actor: User, entrant: Entrant, *, seen: str | None = None) -> None:
    """Undo an entrant's disqualification. A bot that had one of its own before stays out."""
    with _ruling(actor, entrant.league, "The entrant was reinstated.", seen) as league:
        entrant.refresh_from_db()
        if not entrant.disqualified_at:
            raise ConflictError(f"{entrant} is not disqualified.")
        _put_back(league, entrant.bots.filter(disqualified_at=entrant.disqualified_at))
        entrant.disqualified_at = None
        entrant.save(update_fields=["disqualified_at"])


@transaction.atomic
def extend_deadline(
    actor: User, league: League, user: User, until: datetime | None, *, seen: str | None = None
) -> None:
    """Set or, with None, withdraw the extension of the user's entrant, even after grading."""
    require_teacher(actor, league)
    league = lock_league(league.pk)
    entrant = set_deadline(league, user, until)
    reason = "The deadline was extended." if until else "The extension was withdrawn."
    count_days_again(entrant, actor, reason, seen)


def order_rebuild(actor: User, league: League) -> None:
    """Start a rebuild. A short one is done on return, and the scheduler finishes a long one."""
    require_teacher(actor, league)
    rebuild(league, SECONDS_AT_A_TIME)


@contextmanager
def _ruling(actor: User, league: League, reason: str, seen: str | None) -> Iterator[League]:
    require_teacher(actor, league)
    with transaction.atomic():
        league = lock_league(league.pk)
        yield league
        count_results_again(league, actor, reason, seen)
    apply_results(league)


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
            f"Give a reason of up to {MAX_REASON} characters.",
            field="reason",
        )
    return reason
