"""Keep the workers supplied with the matches that the matchmaker asks for, and no others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from django.db import transaction

from uno_arena.bots.models import Version
from uno_arena.ladder import season
from uno_arena.ladder.field import Field, PendingMatch
from uno_arena.ladder.history import skill_of
from uno_arena.ladder.matchmaking import Candidate, Need, choose_opponents
from uno_arena.ladder.standings import is_rebuilding
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.models import Match
from uno_arena.matches.queue import queue_match
from uno_arena.matches.seating import fill_table

Priority = Match.Priority

#: What is still played between the last deadline and the end of the season.
_OWED_AFTER_CLOSING = (Need.PLACING, Need.HOUSE_PLACING)


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a version is with its placing."""

    games: int
    needed: int
    running: bool  #: It is playing at this moment.
    ahead: int | None  #: How many versions go before it; None once it is placed.


def schedule(league: League, *, workers: int) -> list[Match]:
    """Queue the league's next rated matches, and end its season when the time has come.

    The queue is kept only a little longer than `workers`, so that each choice is made on fresh
    ratings. Any number of processes may call it at once. With nothing to do, it takes no lock.
    """
    workers = max(workers, 1)
    league = League.objects.get(pk=league.pk)
    if league.sealed_at or not _has_work(league, workers):
        return []
    with transaction.atomic():
        league = lock_league(league.pk)
        if league.sealed_at or is_rebuilding(league):
            return []
        field = Field(league)
        closed = season.entries_have_closed(league)
        queued = [_queue(league, match) for match in _plan(league, field, workers, closed)]
        if closed and _all_placed(league, field):
            season.seal(league)
        return queued


def placing_progress(version: Version) -> Progress:
    league = version.league
    _, games = skill_of(version)
    if games >= league.placing_games or version.status != Version.Status.ACTIVE:
        return Progress(games, league.placing_games, running=False, ahead=None)
    pending = league.matches.pending().filter(rated=True)
    own = set(pending.filter(seats__version=version).values_list("status", flat=True))
    line = [] if own else [candidate.contender.id for candidate in Field(league).line()]
    ahead = line.index(version.pk) if version.pk in line else 0
    return Progress(games, league.placing_games, Match.Status.RUNNING in own, ahead)


def _has_work(league: League, workers: int) -> bool:
    field = Field(league)
    closed = season.entries_have_closed(league)
    return next(_plan(league, field, workers, closed), None) is not None or (
        closed and _all_placed(league, field)
    )


def _plan(league: League, field: Field, workers: int, closed: bool) -> Iterator[PendingMatch]:
    """Add the next matches to the field, for as long as there is a need and room."""
    rng = Random()
    while True:
        line = [each for each in field.line() if not closed or each.need in _OWED_AFTER_CLOSING]
        waiting = [match for match in field.pending if not match.played]
        for candidate in line:
            if not _has_room(candidate, waiting, workers):
                continue
            player = candidate.contender
            opponents = choose_opponents(
                candidate,
                line,
                list(field.contenders.values()),
                field.met_by(player.id),
                league.bots_per_match - 1,
                rng,
            )
            if opponents:
                break
        else:
            return
        # Whoever sits next to a bot matters to it, so the best opponent must not always.
        rng.shuffle(opponents)
        table = [contender.id for contender in (player, *opponents)]
        legs = league.bots_per_match
        games = -(-league.games_per_match // legs) * legs
        match = PendingMatch(table, games, _priority(candidate), player.owner)
        field.add(match)
        yield match


def _priority(candidate: Candidate) -> Priority:
    if candidate.need is Need.PLACING:
        return Priority.PROMPT
    # A worker drops a background match for any other, so a slow one holds up no newcomer.
    return Priority.BACKGROUND if candidate.contender.costly else Priority.NORMAL


def _has_room(candidate: Candidate, waiting: Sequence[PendingMatch], workers: int) -> bool:
    """Whether the queue has room. Less urgent matches take none, and no owner takes it all."""
    player, priority = candidate.contender, _priority(candidate)
    before = [match for match in waiting if match.priority <= priority]
    if priority is Priority.BACKGROUND:
        return len(before) < _all_but_one(workers)
    own = [match for match in before if match.sponsor == player.owner]
    if player.costly and len(own) >= _all_but_one(workers):
        return False
    # One more than the workers, so that whichever finishes first finds its next match waiting.
    return len(before) < (workers + 1) * (1 if own else 2)


def _all_but_one(workers: int) -> int:
    return max(workers - 1, 1)


def _queue(league: League, match: PendingMatch) -> Match:
    versions = Version.objects.in_bulk(match.table)
    table, fillers = fill_table(league, [versions[pk] for pk in match.table])
    priority = Priority(match.priority)
    return queue_match(league, table, fillers=fillers, priority=priority, sponsor=match.sponsor)


def _all_placed(league: League, field: Field) -> bool:
    return (
        all(each.priority == Priority.BACKGROUND and not each.played for each in field.pending)
        and not league.versions.filter(status=Version.Status.CHECKING).exists()
    )
