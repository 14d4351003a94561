"""What is kept of a match: the seed, the rules and the choices. All else is derived from them."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import Final

from arena.engine.game import GameResult, Tally
from arena.referee.match import Match
from arena.rules.revisions import REVISION, read_rules, revision_of, write_rules

_MAGIC: Final = b"UNO\x01"


class RecordError(ValueError):
    """The bytes are not a record that this release can replay."""


@dataclass(frozen=True)
class Totals:
    """One bot's totals for a match. A shared first place is a win for nobody."""

    wins: int = 0
    points: int = 0
    rounds: int = 0
    faults: int = 0
    forfeits: int = 0
    bluffs: int = 0
    bluffs_caught: int = 0
    challenges: int = 0
    challenges_won: int = 0
    points_left: int = 0


def winners(match: Match, game: GameResult) -> set[int]:
    """The indexes in `match.bots` of a game's winners. If first place is shared, there are none."""
    first = [bot for bot, rank in zip(match.seating(game.leg), game.ranks, strict=True) if not rank]
    return set(first) if len(first) == (2 if match.rules.partners else 1) else set()


@dataclass(frozen=True, init=False)
class Record:
    """A match and the results of its games, from which each can be played again."""

    match: Match
    games: tuple[GameResult, ...]
    """The games sorted by board and then leg, which is the order of the log's lines."""

    def __init__(self, match: Match, games: Iterable[GameResult]) -> None:
        in_order = tuple(sorted(games, key=lambda game: (game.board, game.leg)))
        object.__setattr__(self, "match", match)
        object.__setattr__(self, "games", in_order)

    @property
    def rounds(self) -> int:
        return sum(game.rounds for game in self.games)

    def ranks(self) -> list[tuple[int, ...]]:
        """Each game's ranks, by the bot's place in `match.bots`."""
        bots = range(len(self.match.bots))
        seats = [
            [self.match.seating(leg).index(bot) for bot in bots] for leg in range(self.match.legs)
        ]
        return [tuple(game.ranks[seat] for seat in seats[game.leg]) for game in self.games]

    def totals(self) -> tuple[Totals, ...]:
        """Each bot's totals, in the order of `match.bots`. Partners' wins and points count once."""
        sums: list[Counter[str]] = [Counter() for _ in self.match.bots]
        for game in self.games:
            seating = self.match.seating(game.leg)
            won = winners(self.match, game)
            for bot, counts in enumerate(sums):
                counts["wins"] += bot in won
                counts["points"] += game.scores[seating.index(bot)]
            for bot, tally in zip(seating, game.tallies, strict=True):
                feats = dict(vars(tally))
                forfeited = feats.pop("forfeit") is not None
                sums[bot].update(feats, forfeits=forfeited, rounds=game.rounds)
        return tuple(Totals(**{name: int(n) for name, n in counts.items()}) for counts in sums)

    def pack(self) -> bytes:
        """The bytes that the site stores: a line of JSON and then the choices, compressed."""
        match = self.match
        header = {
            "revision": revision_of(match.rules),
            "seed": match.seed,
            "rules": write_rules(match.rules),
            "bots": match.bots,
            "games": match.games,
            "legs": match.legs,
            "results": [
                [g.board, g.leg, g.rounds, g.scores, g.ranks, list(map(astuple, g.tallies))]
                for g in self.games
            ],
            "choices": [len(game.choices) for game in self.games],
        }
        choices = b"".join(game.choices for game in self.games)
        text = json.dumps(header, separators=(",", ":"))
        return _MAGIC + zlib.compress(text.encode() + b"\n" + choices)

    @classmethod
    def unpack(cls, data: bytes) -> "Record":
        """Reads what this or any earlier release packed, or raises RecordError."""
        data = bytes(data)
        if not data.startswith(_MAGIC):
            raise RecordError("This is not a match record that this release can read.")
        try:
            text, _, choices = zlib.decompress(data.removeprefix(_MAGIC)).partition(b"\n")
        except zlib.error:
            raise RecordError("The match record is damaged.") from None
        header = json.loads(text)
        if header["revision"] > REVISION:
            raise RecordError(
                f"The match was played under revision {header['revision']} of the rules, and "
                f"this release knows only those up to {REVISION}. Upgrade it."
            )
        rules = read_rules(header["rules"])
        # Records that name no legs have one for each rotation.
        repeats_deals = header.get("legs") != 1
        match = Match(header["seed"], rules, tuple(header["bots"]), header["games"], repeats_deals)
        games, end = [], 0
        for result, length in zip(header["results"], header["choices"], strict=True):
            board, leg, rounds, scores, ranks, tallied = result
            tallies = tuple(Tally(*tally) for tally in tallied)
            start, end = end, end + length
            made = choices[start:end]
            games.append(GameResult(board, leg, rounds, tuple(scores), tuple(ranks), tallies, made))
        return cls(match, games)
