"""The upload check: a short trial match, told to the bot's author as a cause and a cure."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Final

from arena.engine.choices import Failure
from arena.referee.match import Match
from arena.rules import Rules
from sandbox.backends import Backend, HostError
from sandbox.bundle import Bundle
from sandbox.host.control import BotTime, Control
from sandbox.host.match import BotReport, Note, play_match
from sandbox.host.report import Outcome
from sandbox.intake import house_bundle
from sandbox.intake.errors import safe_names
from sandbox.intake.notebooks import place_in_notebook
from sandbox.limits import Limits
from sandbox.runner.explaining import explain_missing_file, explain_missing_module

# The same boards every time, so that `check` on a laptop foretells the site's verdict.
_SEED: Final = "upload check"
_GAMES: Final = 4
_ROUNDS: Final = 40  # How many to aim for when the rules make games short.
_LONGEST_MESSAGE: Final = 8000

_FRAME: Final = re.compile(r'^  File "(.{1,300})", line (\d{1,9}).*\n(?:  (?!File ").*\n)*', re.M)
_MISSING_MODULE: Final = re.compile(r"ModuleNotFoundError: No module named '([\w.]+)'")
_PLACE: Final = re.compile(r"(.{1,300}?), line (\d{1,9}): ")
_LFS_POINTER: Final = b"version https://git-lfs.github.com/spec/"
_CALL_ADVICE: Final = {
    "missed-call": "A call was missed, so opponents may catch the bot",
    "false-call": "A call came too early, which costs cards",
}


@dataclass(frozen=True)
class Verdict:
    """The result of an upload check. Its text may quote the bot, so only the owner may see it."""

    ok: bool
    message: str
    warnings: tuple[str, ...] = ()
    output: str = ""
    time: BotTime = field(default_factory=BotTime)  # The bot's own, over its trial `games`.
    games: int = 0


class _Trial(Match):
    """The bot keeps the last seat, where a slip such as `view.counts[view.seat + 1]` shows."""

    def seating(self, leg: int) -> tuple[int, ...]:
        return tuple(range(self.players))


def check_bot(
    bundle: Bundle,
    backend: Backend,
    rules: Rules,
    players: int,
    limits: Limits,
    *,
    ladder_games: int = 100,
    control: Control | None = None,
) -> Verdict:
    """Passes a bot that plays a few games against `random` with no failure and no fault.

    A few games leave each decision more of the clock's starting time than a ladder match does.
    So a bot whose pace wouldn't last a leg of `ladder_games` must then play a leg that long.
    Raises `HostError` if the machine fails, which says nothing about the bot.
    """
    rules.check_players(players)
    opponents = players - 1
    games = max(_GAMES, _ROUNDS // (rules.rounds or _ROUNDS))
    trial = _Trial(_SEED, rules, (*["random"] * opponents, "entrant"), games, repeats_deals=False)
    whole_leg = replace(trial, games=max(ladder_games // 2, 1))
    # A house bot that is checked is sandboxed too, as the limits are part of the verdict.
    bundles = [*[house_bundle("random")] * opponents, replace(bundle, house=False)]
    play = partial(play_match, backend=backend, limits=limits, control=control, find_returns=True)
    outcome, pace = play(trial, bundles), ""
    if _would_run_out(outcome, whole_leg.games / trial.games, limits):
        first = outcome.reports[-1]
        each = 1000 * (first.time.seconds - first.time.loading) / first.decisions
        pace = f"At {each:,.1f} ms a decision, it can't last a leg of a ladder match. "
        outcome = play(whole_leg, bundles)
    played = len(outcome.record.games)
    report, totals = outcome.reports[-1], outcome.record.totals()[-1]

    warnings, pointers = call_warnings(report), _lfs_warnings(bundle)
    if report.failure or totals.faults:
        reason = report.cause if report.failure else _explain_faults(report, bundle, limits)
        reason = pace + reason if report.failure == Failure.TIMEOUT else reason
        # A pointer in place of data causes an error that says nothing of it.
        cause, gap, details = reason.partition("\n")
        reason = (
            " ".join((cause, *pointers, *_notebook_advice(cause, report, bundle))) + gap + details
        )
        return Verdict(False, _shorten(reason), warnings, report.output, report.time, played)
    for opponent in outcome.reports[:-1]:
        if opponent.failure:
            raise HostError(f"The house bot failed, so the trial shows nothing. {opponent.cause}")
    passed = f"{bundle.entry} played {played} trial games without a fault."
    return Verdict(True, passed, warnings + pointers, report.output, report.time, played)


def first_fault(report: BotReport) -> Note | None:
    faults = (note for note in report.notes if note.kind in ("exception", "illegal-move"))
    return next(faults, None)


def explain_fault(fault: Note, bundle: Bundle, limits: Limits) -> str:
    """Explains a fault in one line with the file, the line and the cure, then any traceback."""
    if fault.kind == "illegal-move":
        place = _PLACE.match(fault.text)
        where = "" if place and place[1] in bundle.files else f"{bundle.entry}: "
        return f"{where}{fault.text} Return one of view.moves, whatever view.phase is."

    frames = list(_FRAME.finditer(fault.text))
    own = [frame for frame in frames if frame[1] in bundle.files]
    where = f"{own[-1][1]}, line {own[-1][2]}" if own else bundle.entry
    error = fault.text[frames[-1].end() if frames else 0 :].partition("\n")[0][:300]
    return f"{where}: {_explain_error(error, bundle, limits)}\n\n{fault.text.rstrip()}"


def call_warnings(report: BotReport) -> tuple[str, ...]:
    """One warning for missed calls and one for early calls, if the bot made any."""
    first = {note.kind: note for note in reversed(report.notes)}
    return tuple(
        f"{advice}: {first[kind].text[:200]} "
        "Return the move from view.moves or view.move(card): it carries the call when one is due."
        for kind, advice in _CALL_ADVICE.items()
        if kind in first
    )


def _would_run_out(outcome: Outcome, scale: float, limits: Limits) -> bool:
    """Whether a bot that got through would pass a limit in `scale` times as many games."""
    report = outcome.reports[-1]
    if scale <= 1 or report.failure or outcome.record.totals()[-1].faults or not report.decisions:
        return False
    granted, loading = limits.cpu_granted(round(scale * report.decisions)), report.time.loading
    cpu, waiting = (
        min(used, loading) + scale * max(used - loading, 0)
        for used in (report.cpu_seconds, report.time.seconds)
    )
    return cpu > granted or waiting > limits.waiting_factor * granted


def _lfs_warnings(bundle: Bundle) -> tuple[str, ...]:
    pointers = [name for name, data in bundle.files.items() if data.startswith(_LFS_POINTER)]
    if not pointers:
        return ()
    return (
        f"In place of the data, a Git LFS pointer is all that there is of {safe_names(pointers)}. "
        "Run `git lfs pull`, and hand the bot in again.",
    )


def _notebook_advice(cause: str, report: BotReport, bundle: Bundle) -> Iterator[str]:
    """An author who uploaded a notebook has never seen the file that the cause names."""
    named = _PLACE.match(cause)
    line = int(named[2]) if named and named[1] == bundle.entry else 0
    place = place_in_notebook(bundle.files[bundle.entry], line)
    if place:
        yield f"In the notebook, that is {place}."
    if place is not None and report.failure and not report.decisions:
        yield (
            "Every cell runs when the bot loads, so put code that only tries or trains it under "
            '`if __name__ == "__main__":`.'
        )


def _explain_faults(report: BotReport, bundle: Bundle, limits: Limits) -> str:
    if fault := first_fault(report):
        return explain_fault(fault, bundle, limits)
    return f"{bundle.entry}: play gave an answer that was not on offer. Return one of view.moves."


def _explain_error(error: str, bundle: Bundle, limits: Limits) -> str:
    if missing_file := explain_missing_file(error, bundle.files):
        return missing_file
    if missing := _MISSING_MODULE.match(error):
        return explain_missing_module(missing[1], limits.packages)
    if re.match(r"TypeError: (\w+\.)?play\(\) (takes|missing)", error):
        return f"{error}. Define it as play(view), or as play(self, view) in a class called Bot."
    return f"play raised {error.rstrip('.')}. Fix that, so that play always returns a move."


def _shorten(message: str) -> str:
    """Cuts the middle out of a long message. The cause is at the top, the error at the bottom."""
    half = _LONGEST_MESSAGE // 2
    return message if len(message) <= 2 * half else f"{message[:half]}\n...\n{message[-half:]}"
