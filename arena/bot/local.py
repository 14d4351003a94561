"""Views of a game that is played step by step in this process, with no sandbox and no clock."""

from arena.bot.knowledge import Knowledge
from arena.bot.view import NOMINAL_SECONDS, View, Views
from arena.engine.game import Game
from arena.referee.match import Match


class GameViews:
    """Gives each seat of a game the view that a match would give it."""

    def __init__(self, game: Game, match: Match, time_left: float = NOMINAL_SECONDS) -> None:
        self._time_left = time_left
        self._game = game
        self._match = match
        self._views = Views()

    def view(self, seat: int) -> View:
        return self._views.of(seat, self._game.round, self._first_view)

    def _first_view(self, seat: int) -> View:
        match, game = self._match, self._game
        knowledge = Knowledge(match.rules, match.players, seat)
        return View(knowledge, game.board, match.rng_key(game.leg, seat), lambda: self._time_left)
