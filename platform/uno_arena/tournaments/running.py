"""Move tournaments on. All state is in the database, so a restart resumes where it stopped."""

from django.utils import timezone

from arena.rules.revisions import revision_of
from uno_arena.bots.models import Version
from uno_arena.core.errors import ConflictError
from uno_arena.jobs.queues import Queue
from uno_arena.leagues.models import lock_league
from uno_arena.matches.models import Match
from uno_arena.matches.results import void_match
from uno_arena.tournaments.duels import extra_sets, queue_duel, score_duel
from uno_arena.tournaments.formats.elimination import MAX_EXTRA_SETS
from uno_arena.tournaments.models import Duel, Tournament

#: A duel whose matches are void more often than this is given up as level.
MAX_REPLAYS = 3
# Every duel in play is looked at on each advance, so a round robin is not queued whole.
_MOST_SLOW_DUELS = 30

State = Duel.State


def advance(tournament: Tournament, *, workers: int) -> list[Match]:
    """Decide the duels that have been played, and queue the next. Return the matches queued.

    The caller is in a transaction. A repeated call changes nothing.
    """
    return _advance(tournament, max(workers, 1) + 1) if _lock(tournament) else []


def cancel(tournament: Tournament) -> None:
    """Stop a tournament, running matches included. Duels that were played stay on show."""
    if not _lock(tournament):
        raise ConflictError(f"This tournament is already {tournament.status}.")
    for duel in tournament.duels.filter(state=State.PLAYING):
        _update_duel(tournament, duel)
    for match in Match.objects.pending().filter(sitting__duel__tournament=tournament):
        void_match(match, "Its tournament was cancelled.")
    tournament.duels.filter(state=State.PLAYING).update(state=State.WAITING)
    _end(tournament, Tournament.Status.CANCELLED)


def _lock(tournament: Tournament) -> bool:
    """Lock a tournament's league and reload it. Return whether it is still running."""
    league = lock_league(tournament.league_id)
    tournament.refresh_from_db()
    tournament.league = league
    return tournament.is_running


def _advance(tournament: Tournament, room: int) -> list[Match]:
    duels = tournament.duels.order_by("pk")
    for duel in duels.filter(state=State.PLAYING):
        _update_duel(tournament, duel)
    playing = duels.filter(state=State.PLAYING)
    # Slow duels wait in a queue of their own, so they must not keep the quick ones out.
    slow = Match.objects.pending().with_job(queue=Queue.SLOW)
    quick = playing.exclude(sittings__match__in=slow)
    queued: list[Match] = []
    while quick.count() < room and playing.count() < room + _MOST_SLOW_DUELS:
        if waiting := duels.filter(state=State.WAITING).first():
            queued += _start_duel(tournament, waiting)
        elif playing.exists():
            break
        elif not pair_next(tournament):
            _end(tournament, Tournament.Status.FINISHED)
            break
    return queued


def _update_duel(tournament: Tournament, duel: Duel) -> None:
    """Score a duel whose matches have finished, or take back one that lost a match."""
    sittings = list(duel.sittings.select_related("match"))
    matches = [sitting.match for sitting in sittings]
    if any(_cannot_finish(match, tournament) for match in matches) or not matches:
        for match in matches:
            if match.status in (Match.Status.QUEUED, Match.Status.RUNNING):
                void_match(match, "Its duel had to start again.")
        duel.sittings.all().delete()
        duel.first_games = duel.second_games = 0
        duel.replays += 1
        duel.state = State.WAITING if duel.replays <= MAX_REPLAYS else State.ABANDONED
        duel.save()
    elif all(match.status == Match.Status.FINISHED for match in matches):
        duel.first_games, duel.second_games = score_duel(tournament, sittings)
        plays_on = (
            tournament.format_rules.knock_out
            and duel.first_games == duel.second_games
            and extra_sets(tournament, len(sittings)) < MAX_EXTRA_SETS
        )
        duel.state = State.WAITING if plays_on else State.PLAYED
        duel.save()


def _cannot_finish(match: Match, tournament: Tournament) -> bool:
    current = revision_of(tournament.league.rule_set)
    outdated = match.status == Match.Status.QUEUED and match.revision < current
    return outdated or match.status == Match.Status.VOID


def _start_duel(tournament: Tournament, duel: Duel) -> list[Match]:
    entries = tournament.entries.filter(seed__in=[duel.first, duel.second])
    versions = {e.seed: e.version for e in entries.select_related("version__bot")}
    assert duel.second is not None  # A bye never waits.
    first, second = versions[duel.first], versions[duel.second]
    matches = []
    if _may_play(first) and _may_play(second):
        duel.state = State.PLAYING
        matches = queue_duel(tournament, duel, first, second)
    else:
        duel.walk_over(first_plays=_may_play(first), second_plays=_may_play(second))
    duel.save()
    return matches


def _may_play(version: Version) -> bool:
    return not (version.bot.disqualified or version.erased)


def pair_next(tournament: Tournament) -> bool:
    """Store the duels that follow from the results so far, and return whether there are any."""
    results = [duel.result for duel in tournament.duels.order_by("pk")]
    pairings = tournament.format_rules.next_pairings(results)
    Duel.objects.bulk_create(
        Duel(
            tournament=tournament,
            stage=pairing.stage.value,
            round=pairing.round,
            slot=pairing.slot,
            deals=tournament.seed,
            first=pairing.first,
            second=pairing.second,
            state=State.BYE if pairing.second is None else State.WAITING,
        )
        for pairing in pairings
    )
    return bool(pairings)


def _end(tournament: Tournament, status: Tournament.Status) -> None:
    tournament.status, tournament.ended_at = status, timezone.now()
    tournament.save(update_fields=["status", "ended_at"])
