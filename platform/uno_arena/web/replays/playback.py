"""A match played back: its score as a race, which stops to show the end of its best games."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

from django.core.cache import cache
from django.core.cache.utils import make_template_fragment_key
from django.template.loader import render_to_string

from uno_arena.matches.models import Match
from uno_arena.replays.games import games_of
from uno_arena.web.replays import story
from uno_arena.web.replays.scenes import bot_names, drawings, seat_names, table_context

CLOSING_STEPS = 24
_GAMES_LOOKED_AT = 250
#: A record never changes, so this limits only how long a web process holds what it made of one.
_CACHE_SECONDS = 600


@dataclass(frozen=True)
class Race:
    """Each bot's name and the games that it has won, for `replays/race.html`."""

    lanes: Sequence[tuple[str, int]]
    games: int

    @property
    def even_share(self) -> float:
        return self.games / len(self.lanes)

    @property
    def length(self) -> float:
        """The wins that fill a lane. It seldom depends on the result, so it gives little away."""
        return max(1.5 * self.even_share, *(wins for _, wins in self.lanes))


@dataclass(frozen=True)
class Stop:
    """A game that the race stops at."""

    title: str
    game: int  #: Its number in the race, from 1.
    reel: str  #: The HTML of its table and its moves.


@dataclass(frozen=True)
class Playback:
    """All that `replays/playback.html` shows."""

    names: Sequence[str]
    winners: Sequence[int | None]  #: Each game's, as an index of `names`. None for a tie.
    stops: Sequence[Stop]

    @property
    def race(self) -> Race:
        lanes = [(name, self.winners.count(lane)) for lane, name in enumerate(self.names)]
        return Race(lanes, len(self.winners))

    @property
    def winners_json(self) -> str:
        return json.dumps(self.winners, separators=(",", ":"))


def playback_of(match: Match, visitor: str) -> Playback:
    """The caller has checked that its reader may study the match. Raises as `games_of` does."""
    winners = [ranks.index(0) if ranks.count(0) == 1 else None for ranks in match.game_ranks()]
    key = f"best-games:{match.pk}"
    titles = dict(cache.get_or_set(key, lambda: _best_games(match), _CACHE_SECONDS) or {})
    if (deciding := deciding_game(winners)) is not None:
        titles[deciding] = "The deciding game"
    stops = [
        Stop(title, place + 1, reel_of(match, place, visitor, CLOSING_STEPS))
        for place, title in sorted(titles.items())
    ]
    return Playback(bot_names(match), winners, stops)


def deciding_game(winners: Sequence[int | None]) -> int | None:
    """The index of the game after which nobody could catch the winner. None if it ended level."""
    wins = Counter[int]()
    for place, winner in enumerate(winners):
        if winner is not None:
            wins[winner] += 1
        most, next_most, *_ = [*sorted(wins.values(), reverse=True), 0, 0]
        if most - next_most >= len(winners) - place:
            return place
    return None


def reel_of(match: Match, place: int, visitor: str, steps: int | None = None) -> str:
    """Render the last round of a game, or its last few steps. Every spectator gets the same."""
    bots = bot_names(match)

    def render() -> str:
        game = games_of(match).open(place, visitor)
        names = seat_names(bots, game.plan.seating(game.result.leg))
        told = story.steps_of(game, game.result.rounds, None, names, [])
        frames = [
            drawing | {"sentence": step.sentence}
            for step, drawing in zip(told, drawings([s.position for s in told]), strict=True)
        ]
        shown = json.dumps(frames[-steps:] if steps else frames, separators=(",", ":"))
        context = table_context(game.plan.rules, names) | {"frames": shown}
        return render_to_string("replays/reel.html", context)

    key = make_template_fragment_key("reel", [match.pk, place, steps, bots])
    return cache.get_or_set(key, render, _CACHE_SECONDS) or ""


def _best_games(match: Match) -> dict[int, str]:
    """Titles by the game's index. One in which all scored alike was dragged out, not close."""
    margins = []
    for place, result in enumerate(games_of(match).results(0, _GAMES_LOOKED_AT)):
        best, *others = sorted(set(result.scores), reverse=True)
        if others:
            margins.append((place, best - others[0]))
    if not margins:
        return {}
    return {
        max(margins, key=itemgetter(1))[0]: "The biggest win",
        min(margins, key=itemgetter(1))[0]: "The closest game",
    }
