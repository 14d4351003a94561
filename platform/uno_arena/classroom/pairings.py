"""The games of a grading run. A pairing is one entry against one baseline, in one or more duels.

The caller of each function holds the league's lock.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models import F, Max

from arena.evaluation.win_rate import WinRate
from arena.referee.match import new_seed
from uno_arena.classroom.marks import baselines_of, lines_of
from uno_arena.classroom.stopping import games_to_add
from uno_arena.tournaments.models import Duel, Entry, Tournament
from uno_arena.tournaments.running import pair_next

#: An entry's seed, a baseline's place among the run's, and the games to play, if not the run's own.
NewDuel = tuple[int, int, int | None]


def play_what_is_missing(
    run: Tournament, versions: Collection[int], *, retry: bool = False
) -> set[int]:
    """Enter these versions, and add the games that their marks need. Return those that play.

    `retry` also starts again where the last duel was given up, or was a walkover.
    """
    if not run.duels.exists():
        pair_next(run)  # A run makes its own duels only if it finds none.
    _add_entries(run, versions)
    duels = defaultdict(list)
    for duel in run.duels.order_by("pk"):
        duels[duel.first, duel.round].append(duel)
    scheme, baselines = lines_of(run), baselines_of(run)
    targets = [[line.target for line in scheme if line.baseline == each] for each in baselines]
    playing, missing = set(), list[NewDuel]()
    for version, seed in seeds_of(run).items():
        for place in range(run.rounds) if version in versions else ():
            so_far = duels[seed, place]
            if any(not duel.decided for duel in so_far):
                playing.add(version)
            elif retry or not so_far or so_far[-1].state == Duel.State.PLAYED:
                rate = _rate(so_far)
                more = games_to_add(rate, targets[place]) if run.stops_early else 0
                if more or not rate.games:
                    playing.add(version)
                    missing.append((seed, place, more or None))
    if missing:
        add_duels(run, missing)
    return playing


def seeds_of(run: Tournament) -> dict[int, int]:
    """Map the id of each version that is graded to its seed."""
    return dict(run.entries.filter(seed__lt=run.size).values_list("version", "seed"))


def add_baselines(run: Tournament, versions: Sequence[int]) -> None:
    known = {baseline.pk for baseline in baselines_of(run)}
    for version in dict.fromkeys(each for each in versions if each not in known):
        run.entries.create(seed=run.size + run.rounds, version_id=version)
        run.rounds += 1
    run.save(update_fields=["rounds"])


def add_duels(run: Tournament, duels: Sequence[NewDuel]) -> None:
    """Add duels and start the run again. They get new deals, since the old may have been read."""
    deals, taken = new_seed(), run.duels.aggregate(last=Max("slot", default=0))["last"]
    Duel.objects.bulk_create(
        Duel(
            tournament=run,
            stage="main",
            round=baseline,
            slot=slot,
            first=entry,
            second=run.size + baseline,
            deals=deals,
            games=games,
        )
        for slot, (entry, baseline, games) in enumerate(duels, start=taken + 1)
    )
    run.status, run.ended_at = Tournament.Status.RUNNING, None
    run.save(update_fields=["status", "ended_at"])


def _add_entries(run: Tournament, versions: Collection[int]) -> None:
    """Give new versions the seeds after the last entry's. The baselines move up to make room."""
    if not (new := sorted(set(versions) - seeds_of(run).keys())):
        return
    for baseline in run.entries.filter(seed__gte=run.size).order_by("-seed"):
        baseline.seed += len(new)
        baseline.save(update_fields=["seed"])
    run.duels.update(second=F("second") + len(new))
    Entry.objects.bulk_create(
        Entry(tournament=run, seed=seed, version_id=version)
        for seed, version in enumerate(new, start=run.size)
    )
    run.size += len(new)
    run.save(update_fields=["size"])


def _rate(duels: Sequence[Duel]) -> WinRate:
    played = (duel for duel in duels if duel.state == Duel.State.PLAYED)
    return sum((WinRate(d.first_games, d.first_games + d.second_games) for d in played), WinRate())
