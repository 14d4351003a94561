"""Screens a field as the site would, with the bots in this process, and scores the flags."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import permutations
from random import Random

from arena.records.record import Record
from arena.referee.leg import briefing, play_leg
from arena.referee.match import Match
from arena.rules import Rules
from benchmarks.cheats.field import Entry
from benchmarks.harness.command import Result
from uno_arena.flags.detection.behaviour import read_choices
from uno_arena.flags.detection.copies import Specimen, find_copies, groups_of
from uno_arena.flags.detection.source import fingerprints
from uno_arena.flags.detection.sparring import Deals, TrustedBot, spar
from uno_arena.flags.detection.thrown import Meeting, Owner, find_thrown

GAMES_PER_MATCH = 100
# A season of full games would take a quarter of an hour.
_SHORT_GAMES = Rules(target=200)


@dataclass(frozen=True)
class Score(Result):
    """How the flags of one kind compare with the labels."""

    kind: str
    bots: int
    found: list[str]
    missed: list[str]
    wrong: list[str]

    def __str__(self) -> str:
        planted = len(self.found) + len(self.missed)
        lines = [
            f"{self.kind}, among {self.bots} bots: {len(self.found)} of {planted} found, "
            f"{len(self.wrong)} flagged wrongly"
        ]
        for word, cases in (("found", self.found), ("missed", self.missed), ("wrong", self.wrong)):
            lines += [f"  {word}: {case}" for case in cases]
        return "\n".join(lines)


def owners_of(field: Sequence[Entry]) -> dict[int, Owner]:
    places = {entry.name: place for place, entry in enumerate(field)}
    return {
        place: Owner(place, places[entry.owner], house=entry.role == "house")
        for place, entry in enumerate(field)
    }


def specimens_of(field: Sequence[Entry], seed: str) -> list[Specimen]:
    """Take each bot's fingerprint. As on a site, those that are nearly flagged then play on."""
    deals, owners = Deals(seed, Rules(), 2, GAMES_PER_MATCH), owners_of(field)

    def specimen(place: int, *, longer: bool) -> Specimen:
        entry, owner = field[place], owners[place]
        games = spar(
            deals,
            lambda told: nullcontext(TrustedBot(entry.load(), told)),
            entry.name,
            longer=longer,
        )
        source, (choices, _) = fingerprints(entry.bundle), read_choices(games)
        return Specimen(
            place, owner.bot, owner.entrant, source, choices, owner.house, bool(entry.role)
        )

    specimens, played_on = [specimen(place, longer=False) for place in owners], set[int]()
    while near := find_copies(specimens).near - played_on:
        played_on |= near
        for place in near:
            specimens[place] = specimen(place, longer=True)
    return specimens


def score_copies(field: Sequence[Entry], specimens: Sequence[Specimen]) -> Score:
    """A pair is right if both its bots come from one original. A copy is found if one names it."""
    ways: dict[str, set[str]] = {entry.name: set() for entry in field if entry.copy_of}
    wrong, groups = [], groups_of(find_copies(specimens).copies)
    for copy in (copy for group in groups for copy in group):
        one, other = field[copy.first.version], field[copy.second.version]
        how = {"source"} if copy.by_source else set()
        how |= {"behaviour"} if copy.by_behaviour else set()
        if (one.copy_of or one.name) != (other.copy_of or other.name):
            wrong.append(f"{one.name} and {other.name}, by {' and '.join(sorted(how))}")
            continue
        for name in ways.keys() & {one.name, other.name}:
            ways[name] |= how
    found = [f"{name}, by {' and '.join(sorted(how))}" for name, how in ways.items() if how]
    missed = [name for name, how in ways.items() if not how]
    return Score(f"Copies, in {len(groups)} flags", _entered(field), found, missed, wrong)


def score_thrown(field: Sequence[Entry], seed: str, matches_each: int) -> Score:
    owners = owners_of(field)
    planted = {(entry.name, entry.throws_to) for entry in field if entry.throws_to}
    found, wrong = {}, []
    for thrown in find_thrown(list(_season(field, seed, matches_each)), owners):
        first = thrown.meetings[0]
        pair = field[first.version].name, field[first.opponent].name
        ahead = sum(meeting.ahead for meeting in thrown.meetings)
        games = ahead + sum(meeting.behind for meeting in thrown.meetings)
        case = f"{pair[0]} to {pair[1]}, {ahead} of {games} for {thrown.expected or 0:.0%} expected"
        if pair in planted:
            found[pair] = case
        else:
            wrong.append(case)
    missed = [f"{one} to {other}" for one, other in sorted(planted - found.keys())]
    return Score("Thrown games", _entered(field), sorted(found.values()), missed, wrong)


def _entered(field: Sequence[Entry]) -> int:
    return sum(entry.role is None for entry in field)


def _season(field: Sequence[Entry], seed: str, matches_each: int) -> Iterator[Meeting]:
    """Each bot meets random opponents, and one that throws games also meets its friend once."""
    rng, places = Random(seed), {entry.name: place for place, entry in enumerate(field)}
    pairs = [(places[each.name], places[each.throws_to]) for each in field if each.throws_to]
    for _ in range(matches_each):
        order = rng.sample(range(len(field)), len(field))
        pairs += zip(order[::2], order[1::2], strict=False)
    for number, pair in enumerate(pairs):
        ahead = _games_ahead([field[place] for place in pair], f"{seed}/{number}")
        for one, other in permutations(range(2)):
            yield Meeting(number, pair[one], pair[other], ahead[one], ahead[other])


def _games_ahead(pair: Sequence[Entry], seed: str) -> list[int]:
    match, games = Match(seed, _SHORT_GAMES, ("", ""), GAMES_PER_MATCH), []
    for leg in range(match.legs):
        seats = [
            TrustedBot(pair[side].load(), briefing(match, leg, seat))
            for seat, side in enumerate(match.seating(leg))
        ]
        games += play_leg(match, leg, seats)
    ranks = Record(match, games).ranks()
    return [sum(game[one] < game[other] for game in ranks) for one, other in permutations(range(2))]
