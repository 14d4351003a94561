"""The rules, table size and limits that a command plays by: from its flags, or from a league."""

import argparse
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from arena.rules import Rules, RulesError
from sandbox import packages
from sandbox.limits import Limits, LimitsError
from uno_workbench.commands.outcome import CommandError
from uno_workbench.rules import change_rules, load_rules

#: The bot that the site puts in empty seats when a table is larger than the list of entrants.
FILLER = "house:offensive"


@dataclass(frozen=True)
class Terms:
    rules: Rules
    players: int | None = None  #: None leaves it to the command.
    limits: Limits = field(default_factory=Limits)
    ladder_games: int = 100
    warnings: tuple[str, ...] = ()  #: How this machine's packages differ from the league's.


def add_terms(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--rules", metavar="PRESET_OR_TOML", help="a preset or a rules file (default: classic)"
    )
    source.add_argument(
        "--league",
        metavar="NAME",
        help="take the rules, table size and limits of this league, on the site you logged in to",
    )
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="change one rule option"
    )


def read_terms(args: argparse.Namespace) -> Terms:
    """Read what `add_terms` declared. Raises `RulesError` for rules that can't be played."""
    if args.league is None:
        return Terms(load_rules(args.rules, args.set), limits=usual_limits())
    # Its HTTP library is slow to import, and most matches need no site.
    from uno_workbench.commands.remote.session import logged_in

    with logged_in() as client:
        league = client.league(args.league)
    try:
        change_rules(league.rules, [])
        limits = Limits.from_dict(league.whole_limits() | {"packages": list(league.packages)})
    except (RulesError, LimitsError) as error:
        raise CommandError(
            f"{league.name} has a setting that this release lacks. Upgrade uno-arena. {error}"
        ) from error
    rules = change_rules(league.rules, args.set)
    limits = replace(limits, packages=packages.installed(limits.packages))
    warnings = tuple(_differences(league.packages))
    return Terms(rules, league.players, limits, league.games_per_match, warnings)


def offered_packages() -> tuple[str, ...]:
    try:
        return packages.offered_here()
    except ValueError as error:
        raise CommandError(f"{packages.SETTING} is wrong. {error}") from error


def usual_limits() -> Limits:
    """The limits of a new league, with those of the offered packages that this machine has."""
    return Limits(packages=packages.installed(offered_packages()))


def _differences(versions: Mapping[str, str | None]) -> Iterator[str]:
    for name, theirs in versions.items():
        if theirs and theirs != (ours := packages.version_of(name)):
            yield (
                f"The league has {name} {theirs}, and this machine has {ours or 'none'}. "
                f"If the bot uses it, run: pip install {shlex.quote(f'{name}=={theirs}')}"
            )
