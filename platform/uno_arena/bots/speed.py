"""How long a version takes over a game, asleep or computing, and whether that makes it slow."""

from sandbox.host.control import BotTime

SLOW_SECONDS_A_GAME = 0.025
"""About five times what a plain bot takes, and a sixtieth of the default clock."""

# What a plain bot may spend in each leg on its imports and first decisions.
_WARM_UP_SECONDS = 0.25


def is_slow(seconds_per_game: float | None) -> bool:
    """One that has not been measured is taken to be quick, until its first match shows more."""
    return (seconds_per_game or 0) > SLOW_SECONDS_A_GAME


def is_far_slower(other: float, own: float) -> bool:
    """Whether a match with the other bot would be mostly a wait for it."""
    return is_slow(other) and other > 2 * own


def seconds_per_game(seconds: float, *, games: float, legs: int) -> float:
    """A bot's speed, from its own time in a match."""
    return max(seconds - legs * _WARM_UP_SECONDS, 0) / games


def foretell(trial: BotTime, *, trial_games: int, games: int, legs: int) -> float:
    """A bot's speed in a match of `games` and `legs`, from its time in a trial of two legs."""
    playing = seconds_per_game(trial.seconds - trial.loading, games=trial_games, legs=2)
    return playing + seconds_per_game(trial.loading / 2 * legs, games=games, legs=legs)


def so_far(time: BotTime, *, played: float, games: int, in_hand: float) -> float:
    """A bot's speed in a match of `games` that is under way, of which `played` are behind it.

    A leg starts with `in_hand` seconds on the clock. Spending them early shows that a bot is slow,
    but not how slow, so only what it takes beyond them is expected to go on.
    """
    playing, played = time.seconds - time.loading, max(played, 1)
    at_first = min(playing / played, 2 * SLOW_SECONDS_A_GAME)
    return max(at_first, (playing - in_hand) / played) + 2 * time.loading / games
