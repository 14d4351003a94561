"""Setting a scheme, with what follows for the marks that it has given.

`seen` is as for `history.changing_marks`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from django.db import transaction

from uno_arena.accounts.models import User
from uno_arena.classroom.history import changing_marks
from uno_arena.classroom.marking import lock_run
from uno_arena.classroom.marks import baselines_of, lines_of
from uno_arena.classroom.models import Criterion, Mark
from uno_arena.classroom.pairings import add_baselines, play_what_is_missing
from uno_arena.classroom.runs import check_baselines
from uno_arena.core.errors import InvalidError
from uno_arena.core.text import check_fields, is_visible, storable
from uno_arena.leagues.access import require_teacher
from uno_arena.leagues.models import League, lock_league
from uno_arena.tournaments.models import Tournament

MAX_CRITERIA = 30


class Target(NamedTuple):
    """Points for winning at least this percentage against a run's baseline, given by its place."""

    baseline: int
    win_percent: Decimal
    points: Decimal


@transaction.atomic
def set_scheme(actor: User, run: Tournament, targets: Sequence[Target]) -> None:
    """Replace the targets that a run is marked by. Any lines that are marked by hand stay."""
    lock_run(actor, run)
    baselines = baselines_of(run)
    if any(target.baseline >= len(baselines) for target in targets):
        raise InvalidError("Choose one of this run's baselines.", field="baseline")
    lines = [
        Criterion(baseline=baselines[place], win_percent=percent, points=points)
        for place, percent, points in targets
    ]
    lines += [Criterion(title=c.title, points=c.points) for c in lines_of(run) if not c.baseline]
    save_scheme(actor, run.league if run.follows_scheme else run, lines)


@transaction.atomic
def save_scheme(
    actor: User,
    owner: League | Tournament,
    lines: Sequence[Criterion],
    *,
    renamed: Mapping[str, str] | None = None,
    seen: str | None = None,
) -> None:
    """Replace a league's scheme, or a run's own, and mark again with the present late penalty.

    `renamed` maps the old title of a line that is marked by hand to its new one.
    """
    league = lock_league(owner.pk if isinstance(owner, League) else owner.league_id)
    require_teacher(actor, league)
    _check(lines)
    baselines = [line.baseline for line in lines if line.baseline]
    if isinstance(owner, League):
        check_baselines(league, baselines)
    runs = league.tournaments.exclude(status=Tournament.Status.CANCELLED).filter(
        follows_scheme=True
    )
    runs = runs if isinstance(owner, League) else league.tournaments.filter(pk=owner.pk)
    marks = {run: list(run.marks.order_by("pk")) for run in runs.order_by("pk")}
    owner.criteria.all().delete()
    for line in lines:
        owner.criteria.add(line, bulk=False)
    with changing_marks([m for each in marks.values() for m in each], actor, "A new scheme.", seen):
        for run, of_run in marks.items():
            playing = set()
            if run.follows_scheme:
                add_baselines(run, [baseline.pk for baseline in baselines])
                playing = play_what_is_missing(run, {pk for m in of_run for pk in m.version_ids})
            for mark in of_run:
                _mark_again(mark, league, lines, renamed or {})
                if not mark.awaited_id and playing.intersection(mark.version_ids):
                    mark.awaited_id, mark.awaited_by = mark.version_id, actor


def _mark_again(
    mark: Mark, league: League, lines: Sequence[Criterion], renamed: Mapping[str, str]
) -> None:
    """Points for a line that has gone are kept, so that putting it back restores them."""
    moved = {renamed[title]: given for title, given in mark.by_hand.items() if title in renamed}
    mark.by_hand = {old: given for old, given in mark.by_hand.items() if old not in renamed} | moved
    mark.for_each_entry(lambda each: each.set_lateness(each.days_late, league))
    mark.score(lines)


def _check(lines: Sequence[Criterion]) -> None:
    if len(lines) > MAX_CRITERIA:
        raise InvalidError(f"A scheme has at most {MAX_CRITERIA} lines.")
    for line in lines:
        line.title = "" if line.baseline else storable(line.title).strip()
        check_fields(line, "baseline")
        if not line.baseline and not is_visible(line.title):
            raise InvalidError("Give each line a baseline, or a title if it is marked by hand.")
    for title, count in Counter(line.title for line in lines if line.title).items():
        if count > 1:
            raise InvalidError(f'Two lines are called "{title}". Give each a title of its own.')
