"""Grading students into a run: recording what each handed in, and storing the results."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import F

from uno_arena.accounts.models import User
from uno_arena.bots.entries import entry_in_time
from uno_arena.bots.models import Version
from uno_arena.classroom.history import changing_marks, save_marks
from uno_arena.classroom.marking import lock_run, show_matches
from uno_arena.classroom.marks import baselines_of, lines_of
from uno_arena.classroom.models import NOT_FINAL, Mark
from uno_arena.classroom.pairings import add_duels, play_what_is_missing, seeds_of
from uno_arena.classroom.participants import ENTERED, Participant, students
from uno_arena.classroom.stopping import FIXED_GAMES
from uno_arena.core.errors import ConflictError, InvalidError
from uno_arena.entrants.access import deadline_of
from uno_arena.entrants.deadlines import days_late
from uno_arena.entrants.models import Entrant
from uno_arena.leagues.access import require_teacher
from uno_arena.leagues.models import League, is_past
from uno_arena.tournaments.models import Duel, Tournament
from uno_arena.tournaments.standings import standings_of

_REGRADED = "Graded again."
_LATE_WORK = "Late or extended work was graded."

Teams = Mapping[int, list[int]]


def first_marks(run: Tournament, people: Mapping[User, Participant]) -> None:
    """Give each student a mark in a new run. The caller holds the league's lock."""
    league, marks = run.league, []
    teams = _members_by_team(league)
    for user, person in people.items():
        mark = Mark(run=run, user=user, status=person.upload_status, awaited=person.entry)
        _take_entry(mark, person.entry, league, teams)
        if person.entrant and not person.entry:
            _take_team(mark, person.entrant, teams)
            deadline = deadline_of(person.entrant, league)
            if run.graded_until and deadline and not is_past(deadline):
                mark.status = NOT_FINAL
        marks.append(mark)
    Mark.objects.bulk_create(marks)
    play_what_is_missing(run, {pk for mark in marks for pk in mark.version_ids})


@transaction.atomic
def regrade(
    actor: User, run: Tournament, users: Collection[User], *, seen: str | None = None
) -> None:
    """Grade these students' present entries into the run, by their present teams and deadlines."""
    league = lock_run(actor, run, users)
    if run.status == Tournament.Status.CANCELLED:
        raise ConflictError("This run was cancelled. Start a new one.")
    if not users:
        raise InvalidError("Choose whom to grade again.", field="usernames")
    people = students(league)
    for user in users:
        if user not in people:
            raise InvalidError(f"{user} is not a student in this league.", field="usernames")
    grade(actor, run, {user: people[user] for user in users}, seen)


def grade(
    actor: User, run: Tournament, people: Mapping[User, Participant], seen: str | None = None
) -> None:
    """Grade these entries into the run. The caller holds the league's lock.

    A version that the run has played keeps its games, so nobody gets a second try at the same
    work. A mark that needs new games stays as it is until they have been played.
    """
    league, teams = run.league, _members_by_team(run.league)
    Mark.objects.bulk_create([Mark(run=run, user=user) for user in people], ignore_conflicts=True)
    marks = list(run.marks.filter(user__in=people).select_related("user", "version").order_by("pk"))
    needed = {mark.pk: _to_play(mark, people[mark.user].entry, league) for mark in marks}
    playing = play_what_is_missing(run, set().union(*needed.values()), retry=True)
    with changing_marks(marks, actor, _why(actor), seen):
        for mark in marks:
            person, waits = people[mark.user], bool(needed[mark.pk] & playing)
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
    require_teacher(actor, lock_run(actor, run))
    if run.status != Tournament.Status.FINISHED or run.released_at:
        raise ConflictError("More games need a run that has finished, and is not released.")
    seeds, scheme, baselines = seeds_of(run), lines_of(run), baselines_of(run)
    close = {
        (mark.version_id, baselines.index(line.baseline))
        for mark in run.marks.all()
        for line in scheme
        if mark.version_id and line.baseline and line.is_close(mark.rate(line))
    }
    if not close:
        raise ConflictError("No mark is close enough for more games to change it.")
    games = FIXED_GAMES if run.stops_early else None
    add_duels(run, [(seeds[version], baseline, games) for version, baseline in sorted(close)])
    waiting = run.marks.filter(version__in={version for version, _ in close})
    waiting.update(awaited=F("version"), awaited_by=actor)
    return len(close)


def record_results(run: Tournament) -> bool:
    """Store the results of a run that has ended, unless more games could change a mark.

    Return whether it has started again for those games. The caller holds the league's lock.
    """
    if not run.is_grading:
        return False
    marks = list(
        run.marks.exclude(awaited=None).select_related("awaited__bot__entrant", "awaited_by")
    )
    cancelled = run.status == Tournament.Status.CANCELLED
    if run.stops_early and not cancelled:
        wanted = [{*mark.version_ids, *_to_play(mark, mark.awaited, run.league)} for mark in marks]
        if play_what_is_missing(run, set().union(*wanted)):
            return True
    if cancelled and marks and all(mark.awaited_by for mark in marks):
        # Only the added games were called off, and the run's own results stand.
        run.duels.filter(state=Duel.State.WAITING).delete()
        run.status = Tournament.Status.FINISHED
        run.save(update_fields=["status"])
    groups: defaultdict[tuple[User | None, bool], list[Mark]] = defaultdict(list)
    for mark in marks:
        groups[mark.awaited_by, mark.awaited_id in mark.version_ids].append(mark)
    for (actor, same_version), group in groups.items():
        if actor is None:  # These get their first value, which is no change.
            _end_waiting(run, group)
            save_marks(group)
            continue
        with changing_marks(
            group, actor, "More games were played." if same_version else _why(actor)
        ):
            _end_waiting(run, group, called_off=cancelled and not same_version)
    show_matches(run)
    return False


def count_results_again(league: League, actor: User, reason: str, seen: str | None) -> None:
    """Bring marks into line with a ruling on a bot. The caller holds the league's lock."""
    runs = league.tournaments.filter(format=Tournament.Kind.GRADING).order_by("pk")
    played = {run: [mark for mark in run.marks.order_by("pk") if mark.results] for run in runs}
    with changing_marks([mark for marks in played.values() for mark in marks], actor, reason, seen):
        for run, marks in played.items():
            _take_results(run, marks)


def count_days_again(entrant: Entrant, actor: User, reason: str, seen: str | None) -> None:
    """Bring an entrant's marks into line with its deadline. The caller holds the league's lock."""
    league = entrant.league
    received = dict(league.versions.filter(bot__entrant=entrant).values_list("pk", "received_at"))

    def count_days(mark: Mark) -> None:
        if mark.version_id in received:
            mark.set_lateness(days_late(entrant, league, received[mark.version_id]), league)

    marks = Mark.objects.filter(version__in=received).select_related("run")
    with changing_marks(marks, actor, reason, seen):
        for mark in marks:
            mark.for_each_entry(count_days)
            mark.score(lines_of(mark.run))


def _why(actor: User) -> str:
    """The site's own account, which is never active, is what grades late work."""
    return _REGRADED if actor.is_active else _LATE_WORK


def _end_waiting(run: Tournament, marks: Sequence[Mark], *, called_off: bool = False) -> None:
    teams = _members_by_team(run.league)
    for mark in marks:
        if mark.awaited_by and not called_off and mark.awaited_id not in mark.version_ids:
            _take_entry(mark, mark.awaited, run.league, teams)
        mark.awaited = mark.awaited_by = None
    _take_results(run, marks)


def _to_play(mark: Mark, version: Version | None, league: League) -> set[int]:
    return {each.pk for each in (version, version and _in_time(mark, version, league)) if each}


def _in_time(mark: Mark, version: Version, league: League) -> Version | None:
    """If this version is late, the entry that was on time: the one graded, if there was one."""
    entrant = version.bot.entrant
    if not days_late(entrant, league, version.received_at):
        return None
    graded = league.versions.filter(pk__in=mark.version_ids)
    in_time = (each for each in graded if not days_late(entrant, league, each.received_at))
    return next(in_time, None) or entry_in_time(version)


def _take_entry(mark: Mark, version: Version | None, league: League, teams: Teams) -> None:
    """Record the version that is graded, with its entrant's members and lateness as they are."""
    in_time = version and _in_time(mark, version, league)
    mark.version, mark.alternative, mark.team, mark.teammates = version, {}, "", []
    mark.set_lateness(0, league)
    if version:
        mark.status, entrant = ENTERED, version.bot.entrant
        mark.set_lateness(days_late(entrant, league, version.received_at), league)
        _take_team(mark, entrant, teams)
    if in_time:
        mark.add_alternative(in_time)


def _take_team(mark: Mark, entrant: Entrant, teams: Teams) -> None:
    mark.team = entrant.team_name
    mark.teammates = [pk for pk in teams.get(entrant.pk, ()) if pk != mark.user_id]


def _take_results(run: Tournament, marks: Iterable[Mark]) -> None:
    standings, scheme = standings_of(run), lines_of(run)
    against = {row.version.pk: row.against for row in standings.rows}

    def take(mark: Mark) -> None:
        rates = zip(standings.baselines, against.get(mark.version_id or 0, ()), strict=False)
        mark.results = {str(baseline.pk): [rate.wins, rate.games] for baseline, rate in rates}

    for mark in marks:
        mark.for_each_entry(take)
        mark.score(scheme)


def _members_by_team(league: League) -> Teams:
    teams = defaultdict(list)
    for team, user in league.team_members.order_by("pk").values_list("team", "user"):
        teams[team].append(user)
    return teams
