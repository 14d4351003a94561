"""A game's review, laid out for its replay: the graph, and each decision beside its step."""

from collections.abc import Sequence
from dataclasses import dataclass

from uno_arena.replays.games import Game
from uno_arena.web.replays.scenes import Step
from uno_arena.web.reviews.pictures import Picture, picture_of
from uno_workbench.judge.chances import result_as_chances
from uno_workbench.judge.review import GameReview, Judgement
from uno_workbench.judge.wording import move_in_words, result_in_words

MISTAKES_SHOWN = 30
_MOST_POINTS = 400
_MOST_OPTIONS = 8


@dataclass(frozen=True)
class Choice:
    """A judged decision in words. `x` and `y` are its place on the graph, in per cent."""

    judgement: Judgement
    name: str
    picture: Picture | None
    """Its cards, if it was a clear mistake."""
    options: list[tuple[str, float, bool]]
    """Each move, best first, the points that it loses, and whether it was the one made."""
    x: float
    y: float


def review_context(
    game: Game, review: GameReview, names: Sequence[str], steps: Sequence[Step]
) -> dict[str, object]:
    """Gather what `reviews/game.html` shows, and `lines` for the log."""
    judgements, count = review.judgements, len(review.judgements) + 1
    place = {(each.seat, each.decision): at for at, each in enumerate(judgements)}
    # Partners, or the two seats of a duel, have one line between them.
    lines = 1 if len(names) == 2 or game.plan.rules.partners else len(names)

    def across(at: int) -> float:
        return round(100 * at / max(count - 1, 1), 2)

    def choice(at: int) -> Choice:
        each = judgements[at]
        shown = dict(list(each.worths.items())[:_MOST_OPTIONS])
        if each.worths:
            shown[each.move] = each.worths[each.move]
        options = [
            (move_in_words(m, names), abs(worth), m == each.move) for m, worth in shown.items()
        ]
        height = 100 - 100 * each.chances[each.seat % lines]
        picture = picture_of(each, names) if each.is_mistake else None
        return Choice(each, names[each.seat], picture, options, across(at), round(height, 1))

    chances = [each.chances for each in judgements]
    chances.append(result_as_chances(game.result.ranks, game.plan.rules))
    drawn = [*range(0, count - 1, count // _MOST_POINTS + 1), count - 1]
    starts = {each.round + 1: at for at, each in reversed(list(enumerate(judgements)))}
    at, log = starts.get(steps[0].round, count - 1), []
    for step in steps:
        made = [place[each] for each in step.decisions if each in place]
        at = made[-1] if made else at
        log.append((step, [choice(each) for each in made], across(at), chances[at]))
    worst = [place[each.seat, each.decision] for each in review.mistakes[:MISTAKES_SHOWN]]
    return {
        "judged": review,
        "lines": log,
        "curves": [
            " ".join(f"{across(at)},{100 - 100 * chances[at][seat]:.1f}" for at in drawn)
            for seat in range(lines)
        ],
        "round_starts": [(number, across(at)) for number, at in sorted(starts.items())],
        "mistakes": [choice(at) for at in worst],
        "accounts": [
            (name, each, result_in_words(each.margin, each.play))
            for name, each in zip(names, review.accounts, strict=True)
        ],
    }
