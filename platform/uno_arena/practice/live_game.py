"""A game by hand, played again from its choices whenever it is needed."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from random import Random

from arena import View
from arena.bot.local import GameViews
from arena.bot.player import BotFactory
from arena.engine.choices import encode
from arena.engine.events import NewRound
from arena.records.record import Record
from arena.records.replay import Position, journal_positions
from sandbox.host.house import installed_house_bot
from sandbox.intake import house_bundle
from uno_arena.practice.models import PracticeGame

PERSON = 0
"""The person's seat. The cards are cut for the first deal, so it is no better than another."""

# In seconds. `search` then thinks for about 5 ms, as in a long match, and holds up no web thread.
_HOUSE_CLOCK = 1.5


class LiveGame:
    """The game at its next choice or, while it waits for a worker, just after the last one."""

    def __init__(self, practice: PracticeGame) -> None:
        self._practice, self._plan = practice, practice.plan
        self._game = game = self._plan.new_game(0, 0)
        self._views = GameViews(game, self._plan, _HOUSE_CLOCK)
        for choice in bytes(practice.choices):
            game.advance()
            game.choose(choice)
        if practice.status != PracticeGame.Status.WAITING:
            game.advance()

    @property
    def choices(self) -> bytes:
        return self._game.result().choices

    @property
    def status(self) -> PracticeGame.Status:
        if self._game.over:
            return PracticeGame.Status.OVER
        asked = self._game.round.seat == PERSON and self._game.has_choice
        return PracticeGame.Status.YOUR_TURN if asked else PracticeGame.Status.WAITING

    @property
    def prompt(self) -> str:
        return self._game.round.phase.prompt

    def view(self) -> View:
        return self._views.view(PERSON)

    def move(self, notation: str) -> None:
        """Make the person's move, or raise IllegalMoveError."""
        self._game.choose(encode(notation, self._game.round.moves))

    def play_bots(self, ask_sandbox: Callable[[int], int] | None = None) -> None:
        """Play on to the person's next choice, or with no `ask_sandbox`, to an uploaded bot's turn.

        It stops there even for a forced move, or a wait would show that the bot had a choice.
        """
        game, uploaded = self._game, self._practice.uploaded
        while self.status == PracticeGame.Status.WAITING:
            seat = game.round.seat
            if seat in uploaded and ask_sandbox is None:
                return
            if not game.has_choice:
                game.take_forced_move()
            elif ask_sandbox and seat in uploaded:
                game.choose(ask_sandbox(seat))
            else:
                game.choose(self._ask_house(seat))

    def record(self) -> Record:
        """The game so far, with every secret."""
        return Record(self._plan, [self._game.result()])

    def finished_part(self) -> Record | None:
        """The game, or its whole rounds as a game of that many. None if no round has ended."""
        if self._game.over:
            return self.record()
        if not (rounds := self._game.rounds - 1):
            return None
        plan = replace(self._plan, rules=replace(self._plan.rules, rounds=rounds))
        game, choices = plan.new_game(0, 0), iter(self.choices)
        game.advance()
        while not game.over and (choice := next(choices, None)) is not None:
            game.choose(choice)
            game.advance()
        return Record(plan, [game.result()])

    def positions(self) -> list[Position]:
        """The round before this one and this one so far, as the person saw them."""
        journal = self._game.journal
        deals = [at for at, entry in enumerate(journal) if entry.startswith(f"{NewRound.type} ")]
        first = deals[-2:][0]
        earlier = self.view().history[:-1]
        scores = earlier[-1][-1].scores if earlier else None
        return journal_positions(self._plan, journal[first:], PERSON, scores)

    def _ask_house(self, seat: int) -> int:
        """House bots are our own code. Each is made anew, and the view tells it the round."""
        bot = _house_bot(self._practice.opponents[seat - 1])
        view = self._views.view(seat)
        view.rng = Random(f"{self._plan.rng_key(0, seat)}/{len(self._game.journal)}")
        return encode(bot()(view), view.moves)


@cache
def _house_bot(name: str) -> BotFactory:
    bot = installed_house_bot(house_bundle(name))
    assert bot
    return bot
