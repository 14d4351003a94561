"""Grading runs: playing each student's entry against the baselines, and storing the results."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db import transaction
from django.db.models import F, Max, Q

from arena.referee.match import new_seed
from uno_arena.accounts.models import User
from uno_arena.bots.models import Version
from uno_arena.classroom.history import changing_marks, save_marks
from uno_arena.classroom.marking import lock_run, show_matches
from uno_arena.classroom.models import Mark
from uno_arena.classroom.participants import ENTERED, students
from uno_arena.core.errors import ConflictError, InvalidError
from uno_arena.entrants.deadlines import days_late
from uno_arena.entrants.models import Entrant
from uno_arena.leagues.access import require_staff
from uno_arena.leagues.models import League, lock_league
from uno_arena.tournaments import planning
from uno_arena.tournaments.models import Duel, Tournament
from uno_arena.tournaments.running import pair_next
from uno_arena.tournaments.standings import standings_of

GRADING_GAMES = 2000
MAX_BASELINES = 10

_REGRADED = "Graded again."


def plan_grading(
    actor: User,
    league: League,
    *,
    name: str,
    baselines: Sequence[Version],
    games: int = GRADING_GAMES,
) -> planning.TournamentPlan:
    """Plan for every student's final entry to play each baseline, all on the same deals."""
    require_staff(actor, league)
    usable = set(baseline_choices(league))
    if not 1 <= len(baselines) <= MAX_BASELINES or not usable.issuperset(baselines):
        raise InvalidError(
            f"Choose from 1 to {MAX_BASELINES} of this league's house bots and staff's bots.",
            field="baselines",
        )
    entries = list({person.entry for person in students(league).values() if person.entry})
    if not entries:
        raise ConflictError("No student has a final entry yet, so there is nothing to grade.")
    planning.check_duels(len(entries) * len(baselines))
    kind = Tournament.Kind.GRADING
    draft = planning.draft_tournament(
        actor, league, name, kind, len(entries), len(baselines), games
    )
    draft.seed = new_seed()
    return planning.TournamentPlan(draft, planning.seeded(entries), baselines)


def baseline_choices(league: League) -> list[Version]:
    """The active house bots, then the staff's own, such as a model answer."""
    staff = league.memberships.filter(role="staff").values("user")
    active = (
        league.versions.active()
        .select_related("bot__entrant__contact")
        .order_by("-bot__house", "pk")
    )
    return list(
        active.filter(Q(bot__house=True) | Q(bot__by_staff=True) | Q(uploaded_by__in=staff))
    )


@transaction.atomic
def start_run(plan: planning.TournamentPlan) -> Tournament:
    """Start a planned run, and record for each student what is being graded."""
    league = lock_league(plan.tournament.league_id)
    people = students(league)
    if {person.entry for person in people.values()} - {None} != set(plan.entrants):
        raise ConflictError("A final entry has just changed. Start the run again.")
    run = planning.start(plan)
    teams, marks = _members_by_team(league), []
    for user, person in people.items():
        mark = Mark(run=run, user=user, status=person.upload_status, awaited=person.entry)
        _take_entry(mark, person.entry, league, teams)
        if person.entrant and not person.entry:
            _take_team(mark, person.entrant, teams)
        marks.append(mark)
    Mark.objects.bulk_create(marks)
    return run


@transaction.atomic
def regrade(
    actor: User, run: Tournament, users: Collection[User], *, seen: str | None = None
) -> None:
    """Grade these students' present entries into the run, by their present teams and deadlines.

    A version that the run has played keeps its games, so nobody gets a second try at the same
    work. Any other plays on new deals, since the run's own may have been read by now.
    """
    league = lock_run(actor, run)
    if run.status == Tournament.Status.CANCELLED:
        raise ConflictError("This run was cancelled. Start a new one.")
    people = students(league)
    for user in users:
        if user not in people:
            raise InvalidError(f"{user} is not a student in this league.", field="usernames")
    if not run.duels.exists():
        pair_next(run)  # A run makes its own duels only if it finds none.
    playing = _play_what_is_missing(run, {people[user].entry for user in users})
    marks = [run.marks.get_or_create(user=user)[0] for user in users]
    teams = _members_by_team(league)
    with changing_marks(marks, actor, _REGRADED, seen):
        for mark in marks:
            person = people[mark.user]
            waits = person.entry in playing
            mark.awaited, mark.awaited_by = (person.entry, actor) if waits else (None, None)
            if not waits or person.entry == mark.version:
                mark.status = person.upload_status
                _take_entry(mark, person.entry, league, teams)
        _take_results(run, [mark for mark in marks if not mark.awaited])
    show_matches(run)


@transaction.atomic
def play_close_calls(actor: User, run: Tournament) -> int:
    """Play the run's games again, on new deals, wherever luck could change a mark.

    Return how many duels that adds. Their games count together with the earlier ones.
    """
    lock_run(actor, run)
    if run.status != Tournament.Status.FINISHED or run.released_at:
        raise ConflictError("More games need a run that has finished, and is not released.")
    seeds, scheme = dict(run.entries.values_list("version", "seed")), list(run.criteria.all())
    close = {
        (mark.version_id, line.baseline)
        for mark in run.marks.all()
        for line in scheme
        if mark.version_id and line.is_close(mark.rate(line))
    }
    if not close:
        raise ConflictError("No mark is close enough for more games to change it.")
    _add_duels(run, sorted((seeds[version], baseline) for version, baseline in close))
    waiting = run.marks.filter(version__in={version for version, _ in close})
    waiting.update(awaited=F("version"), awaited_by=actor)
    return len(close)


def record_results(run: Tournament) -> None:
    """Give marks the games that they await, if the run has ended. The caller holds the lock."""
    if run.is_running or not run.is_grading:
        return
    marks = list(
        run.marks.exclude(awaited=None).select_related("awaited__bot__entrant", "awaited_by")
    )
    cancelled = run.status == Tournament.Status.CANCELLED
    if cancelled and marks and all(mark.awaited_by for mark in marks):
        # Only the added games were called off, and the run's own results stand.
        run.duels.filter(state=Duel.State.WAITING).delete()
        run.status = Tournament.Status.FINISHED
        run.save(update_fields=["status"])
    groups: defaultdict[tuple[User | None, bool], list[Mark]] = defaultdict(list)
    for mark in marks:
        groups[mark.awaited_by, mark.awaited_id == mark.version_id].append(mark)
    for (actor, same_version), group in groups.items():
        if actor is None:  # These get their first value, which is no change.
            _end_waiting(run, group)
            save_marks(group)
            continue
        with changing_marks(group, actor, "More games were played." if same_version else _REGRADED):
            _end_waiting(run, group, called_off=cancelled and not same_version)
    show_matches(run)


def count_results_again(league: League, actor: User, reason: str, seen: str | None) -> None:
    """Bring marks into line with a ruling on a bot. The caller holds the league's lock."""
    runs = league.tournaments.filter(format=Tournament.Kind.GRADING).order_by("pk")
    played = {run: [mark for mark in run.marks.order_by("pk") if mark.results] for run in runs}
    with changing_marks([mark for marks in played.values() for mark in marks], actor, reason, seen):
        for run, marks in played.items():
            _take_results(run, marks)


def _end_waiting(run: Tournament, marks: Sequence[Mark], *, called_off: bool = False) -> None:
    teams = _members_by_team(run.league)
    for mark in marks:
        if mark.awaited_by and not called_off and mark.awaited_id != mark.version_id:
            _take_entry(mark, mark.awaited, run.league, teams)
        mark.awaited = mark.awaited_by = None
    _take_results(run, marks)


def _take_entry(
    mark: Mark, version: Version | None, league: League, teams: dict[int, list[int]]
) -> None:
    """Record the version that is graded, with its entrant's members and lateness as they are."""
    mark.version, mark.team, mark.teammates = version, "", []
    mark.set_lateness(0, league)
    if version:
        mark.status, entrant = ENTERED, version.bot.entrant
        mark.set_lateness(days_late(entrant, league, version.received_at), league)
        _take_team(mark, entrant, teams)


def _take_team(mark: Mark, entrant: Entrant, teams: dict[int, list[int]]) -> None:
    mark.team = entrant.team_name
    mark.teammates = [pk for pk in teams.get(entrant.pk, ()) if pk != mark.user_id]


def _take_results(run: Tournament, marks: Iterable[Mark]) -> None:
    against = {row.version.pk: row.against for row in standings_of(run).rows}
    scheme = list(run.criteria.all())
    for mark in marks:
        rates = against[mark.version_id] if mark.version_id else ()
        mark.results = [[rate.wins, rate.games] for rate in rates]
        mark.score(scheme)


def _members_by_team(league: League) -> dict[int, list[int]]:
    teams = defaultdict(list)
    for team, user in league.team_members.order_by("pk").values_list("team", "user"):
        teams[team].append(user)
    return teams


def _play_what_is_missing(run: Tournament, versions: Iterable[Version | None]) -> set[Version]:
    """Enter these versions against each baseline that they have not met. Return those that play."""
    seeds = dict(run.entries.filter(seed__lt=run.size).values_list("version", "seed"))
    playing, missing = set(), []
    for version in sorted(filter(None, versions), key=lambda version: version.pk):
        seed = seeds[version.pk] if version.pk in seeds else _add_entry(run, version)
        duels = run.duels.filter(first=seed, state__in=[*Duel.OPEN, Duel.State.PLAYED])
        unmet = set(range(run.rounds)) - {duel.round for duel in duels}
        missing += [(seed, baseline) for baseline in sorted(unmet)]
        if unmet or not all(duel.decided for duel in duels):
            playing.add(version)
    if missing:
        _add_duels(run, missing)
    return playing


def _add_entry(run: Tournament, version: Version) -> int:
    """Give a version the seed after the last entry's. The baselines move up to make room."""
    for baseline in run.entries.filter(seed__gte=run.size).order_by("-seed"):
        baseline.seed += 1
        baseline.save(update_fields=["seed"])
    run.duels.update(second=F("second") + 1)
    entry = run.entries.create(seed=run.size, version=version)
    run.size += 1
    run.save(update_fields=["size"])
    return entry.seed


def _add_duels(run: Tournament, pairs: Sequence[tuple[int, int]]) -> None:
    """Have each entry meet its baseline, all on one new set of deals, and start the run again."""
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
        )
        for slot, (entry, baseline) in enumerate(pairs, start=taken + 1)
    )
    run.status, run.ended_at = Tournament.Status.RUNNING, None
    run.save(update_fields=["status", "ended_at"])
