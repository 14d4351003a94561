"""Games between trusted bots in this process, for benchmarks that are about the rules."""

from collections.abc import Iterator, Sequence
from importlib import import_module

from arena.bot.local import GameViews
from arena.bot.player import BotFactory, find_bot
from arena.engine.choices import CHOICE_FOR, IllegalMoveError, Mistake, encode
from arena.engine.game import Game
from arena.engine.round import Round
from arena.referee.match import Match


def house_bot(name: str) -> BotFactory:
    return find_bot(import_module(f"arena.house.{name}"))


def play_rounds(match: Match, game: Game, bots: Sequence[BotFactory]) -> Iterator[Round]:
    """Plays a game to its end, and yields each round when it is over. `bots` go as in `match`."""
    views = GameViews(game, match)
    players = [bots[bot]() for bot in match.seating(game.leg)]
    while not game.over:
        round = game.round
        if not game.has_choice:
            game.take_forced_move()
        else:
            answer = players[round.seat](views.view(round.seat))
            try:
                game.choose(encode(answer, round.moves))
            except IllegalMoveError:
                game.choose(CHOICE_FOR[Mistake.ILLEGAL_MOVE])
        if round.over:
            yield round
