"""The cases that `bench` can run: what each measures, its baseline and its target."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from uno_workbench.bench import rlcard_peer as peer
from uno_workbench.bench.engine import sampled_rounds
from uno_workbench.bench.figures import Figure, Target, alternate
from uno_workbench.bench.ladder_match import microseconds_a_decision
from uno_workbench.bench.openspiel_peer import CRAZY_EIGHTS, crazy_eights
from uno_workbench.bench.play_command import time_play
from uno_workbench.bench.simulation import (
    batch_steps,
    edition_rounds,
    simulated_rounds,
    single_steps,
    steps_view_by_view,
)
from uno_workbench.bench.site import Site, throwaway_site

_RATE = "rounds/s"
_RANDOM_PAIR = ("random", "random")
_SHORT_TURNS = 10
# A case with several figures gives each this fraction of the usual time.
_PARTS = 4


@dataclass(frozen=True)
class Plan:
    """How much to measure. The targets are for these defaults."""

    sandbox: str
    pairs: int = 5
    games: int = 1000
    seconds: float = 3.0  #: For each measurement that runs until it is stopped.
    games_per_match: int = 100
    placing_games: int = 600
    game_budget: int = 2000
    big_tables: tuple[int, ...] = (4, 10)

    @classmethod
    def quick(cls, sandbox: str) -> "Plan":
        return cls(
            sandbox,
            pairs=1,
            games=4,
            seconds=0.1,
            games_per_match=2,
            placing_games=2,
            game_budget=2,
            big_tables=(4,),
        )


def play(plan: Plan) -> Iterator[Figure]:
    """A sandboxed match between two random bots, beside RLCard's random agents."""
    yield _beside_env_run(plan, "play", _RANDOM_PAIR, Target(at_least=2))


def views(plan: Plan) -> Iterator[Figure]:
    """A sandboxed match between two bots that read their views, compared with RLCard."""
    yield _beside_env_run(plan, "play, offensive v counter", ("offensive", "counter"), None)


def _beside_env_run(plan: Plan, name: str, bots: tuple[str, str], target: Target | None) -> Figure:
    ours, theirs = alternate(
        plan.pairs,
        lambda: time_play(bots, plan.games, plan.sandbox).rounds_a_second,
        partial(peer.env_run, plan.seconds),
    )
    return Figure(name, _RATE, ours, peer.ENV_RUN, theirs, target)


def engine(plan: Plan) -> Iterator[Figure]:
    """Our engine alone, beside RLCard's."""
    # They take short turns, so that changes in the machine's speed affect both alike.
    turn = plan.seconds / _SHORT_TURNS
    ours, theirs = alternate(
        plan.pairs * _SHORT_TURNS, partial(sampled_rounds, turn), partial(peer.bare_game, turn)
    )
    yield Figure("engine", _RATE, ours, peer.BARE_GAME, theirs)


def simulate(plan: Plan) -> Iterator[Figure]:
    """`view.simulate` inside a sandbox, beside RLCard's engine outside one."""
    policies, target = ("random", "offensive"), Target(at_least=100)
    theirs, *ours = alternate(
        plan.pairs,
        partial(peer.bare_game, plan.seconds),
        *(partial(simulated_rounds, plan.seconds, policy, plan.sandbox) for policy in policies),
    )
    for policy, rates in zip(policies, ours, strict=True):
        yield Figure(f"simulate, {policy}", _RATE, rates, peer.BARE_GAME, theirs, target)


def editions(plan: Plan) -> Iterator[Figure]:
    """`view.simulate` in the kernel's other presets, beside the same in the plain engine."""
    for preset in ("house", "attack", "flip", "no-mercy"):
        measure = partial(edition_rounds, plan.seconds / _PARTS, preset)
        ours, plain = alternate(
            plan.pairs, partial(measure, compiled=True), partial(measure, compiled=False)
        )
        yield Figure(f"simulate, {preset}", _RATE, ours, "plain engine", plain, Target(at_least=50))


def opponents(plan: Plan) -> Iterator[Figure]:
    """`BatchEnv` against a bot that plays the whole batch, beside one that is given each view."""
    seconds = plan.seconds / _PARTS
    for bot, target in (("counter", None), ("master", Target(at_least=50))):
        ours, plain = alternate(
            plan.pairs,
            partial(batch_steps, seconds, [f"house:{bot}"]),
            partial(steps_view_by_view, seconds, bot),
        )
        yield Figure(f"BatchEnv, against {bot}", "steps/s", ours, "view by view", plain, target)


def batch(plan: Plan) -> Iterator[Figure]:
    """The speed of `BatchEnv`, which plays many games at once, compared with `UnoEnv`."""
    ours, theirs = alternate(
        plan.pairs, partial(batch_steps, plan.seconds), partial(single_steps, plan.seconds)
    )
    yield Figure("BatchEnv", "steps/s", ours, "UnoEnv", theirs, Target(at_least=50))


def openspiel(plan: Plan) -> Iterator[Figure]:
    """`view.simulate` inside a sandbox, and a sample driven from Python, beside OpenSpiel."""
    theirs, simulated, sampled = alternate(
        plan.pairs,
        partial(crazy_eights, plan.seconds),
        partial(simulated_rounds, plan.seconds, "random", plan.sandbox),
        partial(sampled_rounds, plan.seconds),
    )
    yield Figure("simulate, beside OpenSpiel", _RATE, simulated, CRAZY_EIGHTS, theirs)
    yield Figure("engine, beside OpenSpiel", _RATE, sampled, CRAZY_EIGHTS, theirs)


def scale(plan: Plan) -> Iterator[Figure]:
    """What a decision costs in longer matches and at larger tables."""

    def cost(players: int, games: int) -> float:
        return time_play(["random"] * players, games, plan.sandbox).microseconds_a_decision

    larger = {"ten times the games": partial(cost, 2, 10 * plan.games)}
    larger |= {f"{seats} players": partial(cost, seats, plan.games) for seats in plan.big_tables}
    usual, *others = alternate(plan.pairs, partial(cost, 2, plan.games), *larger.values())
    for name, costs in zip(larger, others, strict=True):
        yield Figure(f"play, {name}", "µs/decision", costs, "play", usual, Target(under=1))


def tables(plan: Plan) -> Iterator[Figure]:
    """What a decision costs in a ladder match among many uploads, beside one between two."""
    seats, cost = max(plan.big_tables), partial(microseconds_a_decision, sandbox=plan.sandbox)
    # At ten seats, the site places a bot in a single match.
    many, two = alternate(
        plan.pairs, partial(cost, seats, plan.placing_games), partial(cost, 2, plan.games_per_match)
    )
    name = f"ladder match, {seats} uploads"
    yield Figure(name, "µs/decision", many, "2 uploads", two, Target(under=3))


def site(plan: Plan) -> Iterator[Figure]:
    """A whole site: its speed, what it stores, its memory, and the waits for ranks."""
    seasons = [f"season-{number}" for number in range(plan.pairs)]
    leagues = dict.fromkeys(seasons, _terms(plan.games, plan.games_per_match))
    leagues["long"] = _terms(10 * plan.games_per_match, 10 * plan.games_per_match)
    with throwaway_site(plan.sandbox, leagues) as running:
        yield from _throughput(plan, running, seasons)
        if sys.platform == "linux":
            yield from _memory(running, "long")
        yield from _new_leagues(plan, running)
        yield _placing(plan, running, "second")


def _terms(games: int, games_per_match: int) -> dict[str, int]:
    """The terms of a league in which each bot plays `games` games to be ranked, and no more."""
    return {"placing_games": games, "game_budget": games, "games_per_match": games_per_match}


def _throughput(plan: Plan, site: Site, leagues: list[str]) -> Iterator[Figure]:
    sizes, unused = [], iter(leagues)

    def season() -> float:
        before = site.stored_bytes()
        games, rounds_a_second = site.play_season(next(unused), bots=4)
        sizes.append((site.stored_bytes() - before) / games)
        return rounds_a_second

    ours, theirs = alternate(plan.pairs, season, partial(peer.env_run, plan.seconds))
    yield Figure("whole site", _RATE, ours, peer.ENV_RUN, theirs, Target(at_least=1))
    yield Figure("stored size", "bytes/game", sizes, target=Target(under=1000))


def _memory(site: Site, long_league: str) -> Iterator[Figure]:
    """A worker's peak memory. A peak never falls, so this must come before any longer match."""
    usual = site.server.peak_worker_mib()
    yield Figure("worker's peak", "MiB", [usual], target=Target(under=200))
    site.play_season(long_league, bots=2)
    name, larger = "worker's peak, ten times the games", site.server.peak_worker_mib()
    yield Figure(name, "MiB", [larger], "worker's peak", [usual], Target(under=2))


def _new_leagues(plan: Plan, site: Site) -> Iterator[Figure]:
    """The first league whose house bots play, as on a new site, and one that shares their games."""
    terms = _terms(plan.placing_games, plan.games_per_match) | {"game_budget": plan.game_budget}
    ranked, idle = site.seconds_to_start("first", terms)
    yield Figure("first league, house ranked", "s", [ranked], target=Target(under=60))
    yield Figure("first league, idle", "s", [idle], target=Target(under=180))
    # With no budget beyond placing, no close call follows an upload and delays the next.
    _, idle = site.seconds_to_start("second", _terms(plan.placing_games, plan.games_per_match))
    yield Figure("second league, idle", "s", [idle], target=Target(under=60))


def _placing(plan: Plan, site: Site, league: str) -> Figure:
    """The time from an upload to its rank, in a league whose house bots are already ranked."""
    seconds = [site.seconds_to_place(league) for _ in range(plan.pairs)]
    return Figure(f"upload to {plan.placing_games} games", "s", seconds, target=Target(under=10))


CASES: dict[str, Callable[[Plan], Iterator[Figure]]] = {
    case.__name__: case
    for case in (
        *(play, views, engine, simulate, editions, batch, opponents, openspiel),
        *(scale, tables, site),
    )
}
USUAL_CASES = [name for name in CASES if name != "openspiel"]
"""OpenSpiel is large, and has wheels for few systems, so it is installed only on purpose."""
NEEDS = {
    **dict.fromkeys(("play", "views", "engine", "simulate", "site"), ("rlcard", "bench")),
    "batch": ("pettingzoo", "bench"),
    "openspiel": ("pyspiel", "openspiel"),
}
"""The module that each case is compared with, and the extra that installs it."""
NEED_NO_SANDBOX = frozenset({"engine", "editions", "batch", "opponents"})
