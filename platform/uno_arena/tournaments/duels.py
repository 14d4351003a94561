"""How a duel between two entrants is played at a table of any size, and how it is scored."""

from collections.abc import Sequence

from uno_arena.bots.models import Version
from uno_arena.jobs.models import share_of
from uno_arena.matches.models import Match
from uno_arena.matches.queue import queue_match
from uno_arena.matches.results import compare_ranks
from uno_arena.matches.seating import fill_table
from uno_arena.tournaments.models import Duel, Sitting, Tournament


def queue_duel(tournament: Tournament, duel: Duel, first: Version, second: Version) -> list[Match]:
    """Queue the unrated matches of one set of the duel's games."""
    league = tournament.league
    seats = league.bots_per_match
    if tournament.is_grading:
        tables = [([first, *[second] * (seats - 1)], 0, 1)]
    else:
        across = seats // 2
        tables = [(fill_table(league, [first, second])[0], 0, across)]
        if seats % 2:
            # Nobody sits opposite at an odd table, so each gets half the games ahead of the other.
            tables.append((fill_table(league, [second, first])[0], across, 0))
    matches = []
    for table, first_position, second_position in tables:
        match = queue_match(
            league,
            table,
            kind=Match.Kind.GRADING if tournament.is_grading else Match.Kind.TOURNAMENT,
            rated=False,
            games=-(-(duel.games or tournament.games) // len(tables)),
            seed=duel.deals or None,
            staff_only=tournament.is_grading or tournament.hidden,
            share=share_of(tournament.created_by_id),
        )
        duel.sittings.create(
            match=match, first_position=first_position, second_position=second_position
        )
        matches.append(match)
    return matches


def extra_sets(tournament: Tournament, matches: int) -> int:
    """How often a duel with this many matches has played on. An odd table takes two a set."""
    return matches // (1 + tournament.league.bots_per_match % 2) - 1


def score_duel(tournament: Tournament, sittings: Sequence[Sitting]) -> tuple[int, int]:
    """The games in which each entrant finished ahead of the other.

    In a grading run it is the games that the entry won, and all the rest.
    """
    if tournament.is_grading:
        (sitting,) = sittings
        wins = sitting.match.seats.get(position=sitting.first_position).wins
        return wins, sitting.match.games - wins
    games = [(sitting, ranks) for sitting in sittings for ranks in sitting.match.game_ranks()]
    return compare_ranks(
        [ranks[sitting.first_position] for sitting, ranks in games],
        [ranks[sitting.second_position] for sitting, ranks in games],
    )
