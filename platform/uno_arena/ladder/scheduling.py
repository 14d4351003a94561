"""Keep the workers supplied with the matches that the matchmaker asks for, and no others."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from django.db import transaction

from uno_arena.bots.models import Version
from uno_arena.bots.speed import is_far_slower, is_slow
from uno_arena.jobs.models import Job, share_for
from uno_arena.jobs.queues import Queue
from uno_arena.ladder import run_off, season
from uno_arena.ladder.estimates import seconds_to_place
from uno_arena.ladder.field import Field, PendingMatch
from uno_arena.ladder.history import skill_of
from uno_arena.ladder.matchmaking import Candidate, Contender, Need, choose_opponents
from uno_arena.ladder.standings import is_rebuilding
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches import pacing
from uno_arena.matches.models import Match
from uno_arena.matches.queue import queue_match
from uno_arena.matches.seating import fill_table

Priority = Job.Priority

#: What is still played between the last deadline and the end of the season.
_OWED_AFTER_CLOSING = (Need.PLACING, Need.HOUSE_PLACING, Need.FRESH_GAMES)


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a version is with its placing."""

    games: int
    needed: int
    running: bool  #: It is playing at this moment.
    ahead: int | None  #: How many versions go before it; None once it is placed.
    seconds: int | None = None  #: An estimate of the wait; None once it is placed.
    seconds_per_game: float | None = None  #: Its own time, if that makes it a slow bot.


def schedule(league: League, *, workers: int) -> list[Match]:
    """Queue the league's next rated matches, and end its season when the time has come.

    `workers` is how many matches can be played at once. The queue is kept only a little longer, so
    that each choice is made on fresh ratings. Any number of processes may call it at once. With
    nothing to do, it takes no lock.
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
        if closed and _is_played_out(league, field):
            season.finish(league)
            if not league.sealed_at:  # Its run-off may have begun, or have nothing to play.
                queued += [_queue(league, match) for match in _plan(league, field, workers, closed)]
                if _is_played_out(league, field):
                    season.finish(league)
        return queued


def placing_progress(version: Version) -> Progress:
    league = version.league
    _, games = skill_of(version)
    if games >= league.placing_games or not version.is_on_ladder:
        return Progress(games, league.placing_games, running=False, ahead=None)
    pending = league.matches.pending().filter(rated=True)
    own = set(pending.filter(seats__version=version).values_list("status", flat=True))
    slow = is_slow(version.seconds_per_game)
    waiting = [] if own else [candidate.contender for candidate in Field(league).line()]
    line = [contender.id for contender in waiting if contender.costly == slow]
    ahead = line.index(version.pk) if version.pk in line else 0
    return Progress(
        games,
        league.placing_games,
        Match.Status.RUNNING in own,
        ahead,
        math.ceil(seconds_to_place(version)),
        version.seconds_per_game if slow else None,
    )


def _has_work(league: League, workers: int) -> bool:
    field = Field(league)
    closed = season.entries_have_closed(league)
    return next(_plan(league, field, workers, closed), None) is not None or (
        closed and _is_played_out(league, field)
    )


def _plan(league: League, field: Field, workers: int, closed: bool) -> Iterator[PendingMatch]:
    """Add the next matches to the field, for as long as there is a need and room."""
    rng = Random()
    while True:
        line = _line_after_closing(league, field) if closed else field.line()
        for candidate in line:
            # Asked first of the player alone, since choosing opponents costs a query.
            if not _has_room(_match_for(league, field, candidate, []), field, workers):
                continue
            if opponents := _opponents(league, field, candidate, line, rng):
                match = _match_for(league, field, candidate, opponents)
                if _has_room(match, field, workers):
                    break
        else:
            return
        field.add(match)
        yield match


def _line_after_closing(league: League, field: Field) -> list[Candidate]:
    owed = [candidate for candidate in field.line() if candidate.need in _OWED_AFTER_CLOSING]
    pending = sum(match.games for match in field.pending if match.priority != Priority.BACKGROUND)
    return owed or run_off.line(league, field.contenders.values(), pending)


def _opponents(
    league: League, field: Field, candidate: Candidate, line: Sequence[Candidate], rng: Random
) -> list[Contender]:
    """Ask the matchmaker. A newcomer meets a far slower bot only if there is no other."""
    player = candidate.contender.id
    pools = [list(field.contenders.values())]
    if candidate.need is Need.PLACING:
        own = field.speeds[player]
        pools.insert(0, [one for one in pools[0] if not is_far_slower(field.speeds[one.id], own)])
    met, seats = field.met_by(player), league.bots_per_match - 1
    for pool in pools:
        if opponents := choose_opponents(candidate, line, pool, met, seats, rng):
            # Whoever sits next to a bot matters to it, so the best opponent must not always.
            rng.shuffle(opponents)
            return opponents
    return []


def _match_for(
    league: League, field: Field, candidate: Candidate, opponents: Sequence[Contender]
) -> PendingMatch:
    table = [candidate.contender, *opponents]
    speeds = [field.speeds[contender.id] for contender in table]
    games = pacing.ladder_games(league, speeds)
    if candidate.need is Need.RUN_OFF:  # Its budget is spent in matches of the league's own length.
        games = min(games, league.games_per_match + -league.games_per_match % league.bots_per_match)
    shares = [share_for(contender.owner) for contender in table]
    # A newcomer's placing counts on this match, even if it is played for another's sake.
    places = any(
        each.owner is not None
        and each.games + each.uncounted < league.placing_games
        and not is_far_slower(max(speeds), field.speeds[each.id])
        for each in opponents
    )
    priority = _priority(candidate, slow=is_slow(max(speeds)))
    return PendingMatch(
        [contender.id for contender in table],
        games,
        min(priority, Priority.PROMPT) if places else priority,
        pacing.ladder_share(shares[0], shares, speeds),
        pacing.queue_for(speeds, games),
        max(speeds),
        repeats_deals=_repeats_deals(league, candidate, table, speeds, games),
    )


def _repeats_deals(
    league: League,
    candidate: Candidate,
    table: Sequence[Contender],
    speeds: Sequence[float],
    games: int,
) -> bool:
    # Two rivals have a fixed budget of games to be told apart in, so each must count for most.
    if league.bots_per_match == 2 and candidate.need in (Need.RUN_OFF, Need.CLOSE_CALL):
        return True
    uploads = sum(contender.owner is not None for contender in table)
    return pacing.worth_repeating_deals(league, speeds, games, sandboxes=uploads)


def _priority(candidate: Candidate, *, slow: bool) -> Priority:
    if candidate.need is Need.PLACING:
        return Priority.FIRST if candidate.goes_first else Priority.PROMPT
    # The end of a season voids background matches, so nothing that it waits for may be one.
    optional = candidate.need in (Need.CLOSE_CALL, Need.COSTLY_HOUSE)
    return Priority.BACKGROUND if slow and optional else Priority.NORMAL


def _has_room(match: PendingMatch, field: Field, workers: int) -> bool:
    """Whether the match's queue has room. Less urgent ones take none, and no share takes it all."""
    waiting = [one for one in field.pending if not one.played]
    if match.priority == Priority.BACKGROUND:
        # With no entry, nobody here needs a free worker, so the house bots may have them all.
        if not field.has_entries:
            return sum(one.priority == match.priority for one in waiting) < workers
        before = [
            one for one in waiting if one.priority == match.priority or one.queue != Queue.SLOW
        ]
        return len(before) < max(workers - 1, 1)
    before = [one for one in waiting if one.priority <= match.priority and one.queue == match.queue]
    own = sum(one.share == match.share for one in before)
    if match.queue == Queue.SLOW:  # Each share gets one, so that the dispatcher can choose fairly.
        return not own or (own < workers and len(before) <= workers)
    # One more than the workers, so that whichever finishes first finds its next match waiting.
    return len(before) < (workers + 1) * (1 if own else 2)


def _queue(league: League, match: PendingMatch) -> Match:
    versions = Version.objects.in_bulk(match.table)
    table, fillers = fill_table(league, [versions[pk] for pk in match.table])
    return queue_match(
        league,
        table,
        fillers=fillers,
        games=match.games,
        repeats_deals=match.repeats_deals,
        priority=match.priority,
        share=match.share,
    )


def _is_played_out(league: League, field: Field) -> bool:
    return (
        all(each.priority == Priority.BACKGROUND and not each.played for each in field.pending)
        and not league.versions.filter(status=Version.Status.CHECKING).exists()
    )
