"""A game in words: a round's steps, the moments worth jumping to, and the transcript's pages."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from arena.engine.journal import Logged
from arena.records.narration import narrate
from arena.records.outline import MOMENTS, Outline
from arena.records.replay import round_positions
from arena.records.rounds import PlayedRound
from sandbox.host.report import Note
from uno_arena.replays.games import Game
from uno_arena.web.replays.scenes import Step
from uno_arena.web.templatetags.pages import note_heading

MOMENTS_SHOWN = 100
EVENTS_ON_A_PAGE = 4000
FIRST_NOTE = "note"
"""In place of a step's number, the first step of the round that has a note."""


@dataclass(frozen=True)
class Moment:
    """A link to a step. `kind` is None for a note."""

    round: int
    step: int | str
    kind: str | None
    sentence: str


def notes_in(game: Game, seat: int | None, notes: Iterable[Note]) -> list[tuple[int, Note]]:
    """Pick those left at a decision of this game that `seat` saw, each with that decision."""
    return [
        (note.decision, note)
        for note in notes
        if (note.game, note.leg) == (game.result.board, game.result.leg)
        and note.decision is not None
        and seat in (None, note.seat)
    ]


def steps_of(
    game: Game, round: int, seat: int | None, names: Sequence[str], notes: list[tuple[int, Note]]
) -> list[Step]:
    """One round, from 1, as `seat` saw it or with all hands open. Each note is at its decision."""
    by_decision: dict[tuple[int, int], list[tuple[str, Note]]] = defaultdict(list)
    for decision, note in notes:
        by_decision[note.seat, decision].append((names[note.seat], note))
    played = next(game.rounds_from(round - 1))
    positions = round_positions(game.plan, played, seat)
    told = sentences(game, played, [position.logged for position in positions], names)
    # A position lists the choices that led to it, which were made at the one before.
    decided = [*(position.decisions for position in positions[1:]), ()]
    decided[0] = positions[0].decisions + decided[0]
    steps = enumerate(zip(positions, told, decided, strict=True), start=1)
    return [
        Step(round, number, position, sentence, made, [n for at in made for n in by_decision[at]])
        for number, (position, sentence, made) in steps
    ]


def sentences(
    game: Game, played: PlayedRound, events: Iterable[Logged], names: Sequence[str]
) -> list[str]:
    """Narrate a round's events. The game's last also says who has won."""
    told = [narrate(event, names) for event in events]
    if played.start.checkpoint.round == game.result.rounds - 1:
        told[-1] += " The game has run out of turns." * played.out_of_turns
        told[-1] += f" {ending(game.result.ranks, names)}"
    return told


def moments_near(
    outline: Outline, round: int, names: Sequence[str], notes: list[tuple[int, Note]]
) -> tuple[list[Moment], int]:
    """Return the moments nearest to a round, from 1, and how many others the game has.

    Of a round's notes only one counts, since a bot may print at every decision.
    """
    noted: dict[int, Note] = {}
    for decision, note in sorted(notes, key=lambda each: each[0]):
        noted.setdefault(outline.round_of_decision(note.seat, decision) + 1, note)
    shown: list[Moment] = []
    for number in sorted(range(1, len(outline.rounds) + 1), key=lambda other: abs(other - round)):
        if len(shown) >= MOMENTS_SHOWN:
            break
        if first := noted.get(number):
            told = f"{names[first.seat]}: {note_heading(first.kind)}"
            shown.append(Moment(number, FIRST_NOTE, None, told))
        shown += [
            Moment(number, each.step, MOMENTS[each.type], each.sentence.format(*names))
            for each in outline.rounds[number - 1].moments
        ]
    in_all = len(noted) + sum(each.moment_count for each in outline.rounds)
    return sorted(shown, key=lambda moment: moment.round), in_all - len(shown)


def rounds_on_a_page(outline: Outline) -> int:
    """Say how many of this game's rounds a page of its transcript has room for."""
    if outline.events <= EVENTS_ON_A_PAGE:
        return len(outline.rounds)
    return max(1, EVENTS_ON_A_PAGE // max(round.events for round in outline.rounds))


def ending(ranks: Sequence[int], names: Sequence[str]) -> str:
    """Say who has won a game."""
    first = [name for name, rank in zip(names, ranks, strict=True) if rank == 0]
    if len(first) == 1:
        return f"{first[0]} wins the game."
    return f"The game is over, with {' and '.join(first)} in first place."
