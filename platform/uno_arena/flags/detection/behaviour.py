"""What a bot chose in its sparring games, and how alike two bots' choices are."""

import zlib
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Final, NamedTuple, Self, TypedDict

import numpy as np
from numpy.typing import NDArray

from arena import Move, View
from arena.engine.choices import FIRST_FAILURE, MAX_MOVES
from arena.house import counter
from uno_arena.flags.detection import obvious
from uno_arena.flags.detection.index import Keys
from uno_arena.flags.detection.sparring import Transcript, TrustedBot

_CHOICE: Final = np.dtype(
    [("position", "<u4"), ("move", "u1"), ("unobvious", "?"), ("unusual", "?")]
)
_MISTAKE: Final = 2 * MAX_MOVES
_EXAMPLES: Final = 40


class Example(TypedDict):
    """A position and the choice made in it, for a person to read."""

    position: int
    hand: str
    top: str
    color: str | None
    counts: list[int]
    move: str


class Agreement(NamedTuple):
    """How two bots chose in the positions that both met."""

    positions: int
    same: int
    telling: int
    """The same choices that neither bot's nearest plain strategy would have made."""

    @property
    def strength(self) -> float:
        """Telling choices against differing ones, from 0 to 1. Obvious ones count for nothing."""
        return self.telling / max(self.telling + self.positions - self.same, 1)


@dataclass(frozen=True)
class Choices:
    """A row for each position in which a bot had several fair plays, sorted by its hash.

    A choice is `unobvious` if the obvious strategy nearest to the bot would play another card. It
    is `unusual` on the same terms, but with the house bot `counter` as one more such strategy.
    """

    rows: NDArray[np.void]

    def pack(self) -> bytes:
        return self.rows.tobytes()

    @classmethod
    def unpack(cls, data: bytes) -> Self:
        return cls(np.frombuffer(data, _CHOICE))

    def keys(self, mark: str | None = None) -> Keys:
        """A hash of the position and the move, for each choice, or each that has this mark."""
        return np.unique(_keys(self.rows[self.rows[mark]] if mark else self.rows))

    def agreement(self, other: "Choices", telling: Keys) -> Agreement:
        """Compare two bots. `telling` are the keys that count as evidence if both hold them."""
        _, here, there = np.intersect1d(
            self.rows["position"], other.rows["position"], assume_unique=True, return_indices=True
        )
        same = self.rows[here][self.rows["move"][here] == other.rows["move"][there]]
        return Agreement(len(here), len(same), int(np.isin(_keys(same), telling).sum()))


def read_choices(transcripts: Iterable[Transcript]) -> tuple[Choices, list[Example]]:
    """Go through the games again as the bot saw them, and note and mark what it chose.

    The examples are the unobvious choices with the lowest hashes, so two copies keep the same.
    """
    notes = _Notes()
    for number, transcript in enumerate(transcripts):
        answers: deque[int] = deque()
        reader = TrustedBot(notes.reader(number, answers), transcript.briefing)
        for batch, answered in transcript.batches:
            answers.extend(answered)
            reader.ask(batch, len(answered))
            reader.answers()
    choices = notes.choices()
    unobvious = choices.rows["position"][choices.rows["unobvious"]]
    return choices, [notes.examples[position] for position in unobvious[:_EXAMPLES]]


class _Notes:
    def __init__(self) -> None:
        self.examples: dict[int, Example] = {}
        self._rows: list[tuple[int, int, bool, bool]] = []
        # These four have an item for each choice between cards, which is what a strategy explains.
        self._places: list[int] = []
        self._offers: list[list[obvious.Traits]] = []
        self._chosen: list[int] = []
        self._like_counter: list[bool] = []

    def reader(self, number: int, answers: deque[int]) -> Callable[[], Callable[[View], Move]]:
        """A bot that takes note of each view, with the next of `answers` as the choice made."""

        def for_one_game() -> Callable[[View], Move]:
            house_bot = counter.Bot()

            def play(view: View) -> Move:
                self._note(number, view, answers.popleft(), house_bot)
                return view.moves[0]

            return play

        return for_one_game

    def _note(self, number: int, view: View, answer: int, house_bot: counter.Bot) -> None:
        plays = [move for move in view.moves if move.card and not move.bluff]
        if len(plays) < 2:
            return
        # A play counts as the same with or without its call.
        place = answer % MAX_MOVES if answer < _MISTAKE else FIRST_FAILURE
        where = (number, view.game, view.round, len(view.events), view.color, view.counts)
        hand = " ".join(view.hand)
        position = zlib.crc32(f"{where}{view.top} {hand}".encode())
        self._rows.append((position, place, False, False))

        cards = list(dict.fromkeys(move.card for move in plays if move.card))
        move = view.moves[place] if place < len(view.moves) else None
        swaps = any(play.target is not None for play in plays)
        if (
            move
            and move.card
            and move in plays
            and 1 < len(cards) <= obvious.MOST_CARDS
            and not swaps
        ):
            self._places.append(len(self._rows) - 1)
            self._offers.append(obvious.traits_of(view, cards))
            self._chosen.append(cards.index(move.card))
            self._like_counter.append(house_bot.play(view).card == move.card)
            self.examples[position] = Example(
                position=position,
                hand=hand,
                top=str(view.top),
                color=view.color,
                counts=list(view.counts),
                move=str(move),
            )

    def choices(self) -> Choices:
        rows = np.array(self._rows, _CHOICE)
        explained = obvious.explained(self._offers, self._chosen)
        nearest = max(explained, np.array(self._like_counter, bool), key=np.count_nonzero)
        rows["unobvious"][self._places] = ~explained
        rows["unusual"][self._places] = ~nearest
        return Choices(rows[np.unique(rows["position"], return_index=True)[1]])


def _keys(rows: NDArray[np.void]) -> Keys:
    keys: Keys = rows["position"] + rows["move"]
    return keys
