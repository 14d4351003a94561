"""The teams that a roster names, or that an assignment takes over from an earlier one."""

from collections.abc import Sequence
from contextlib import suppress

from uno_arena.classroom.models import PlannedTeam, roster_of
from uno_arena.core.errors import ConflictError
from uno_arena.entrants.moves import Moves
from uno_arena.leagues.access import Place
from uno_arena.leagues.models import League


def teams_by_row(place: Place) -> dict[int, str]:
    """Map each roster row's id to the team that it is planned for, or else is in."""
    league, teams = _with_teams(place), {}
    if league:
        by_user = dict(league.team_members.values_list("user", "team__team_name"))
        rows = roster_of(place).values_list("pk", "user")
        teams = {pk: by_user[user] for pk, user in rows if user in by_user}
    planned = PlannedTeam.objects.filter(row__cohort=place.cohort_id, league=league)
    return teams | dict(planned.values_list("row", "name"))


def plan_teams(place: Place, teams: Sequence[PlannedTeam]) -> None:
    """Store these plans in place of their rows' earlier ones. One with no name only removes."""
    league = _with_teams(place)
    PlannedTeam.objects.filter(league=league, row__in=[team.row for team in teams]).delete()
    PlannedTeam.objects.bulk_create(
        PlannedTeam(row=team.row, league=league, name=team.name) for team in teams if team.name
    )


def form_planned_teams(league: League) -> None:
    """Put those who have joined in their planned teams. The caller holds the league's lock.

    Anyone who doesn't fit stays where they are, which the list of entrants shows.
    """
    if league.largest_team == 1:
        return
    unplaced = PlannedTeam.objects.filter(row__cohort=league.cohort_id, league=None)
    unplaced.filter(row__planned_teams__league=league).delete()
    unplaced.update(league=league)
    waiting = league.planned_teams.filter(row__user__in=league.memberships.values("user"))
    if plans := list(waiting.order_by("row").values_list("row__user", "name")):
        moves = Moves(league)
        for user, team in plans:
            with suppress(ConflictError):
                moves.into_team(user, team)
        moves.save()
        placed = (user for user, team in plans if moves.is_in_team(user, team))
        waiting.filter(row__user__in=list(placed)).delete()


def carry_teams_over(earlier: League, league: League) -> None:
    """Give a new assignment the teams of an earlier one, with none of their bots or extensions."""
    moves = Moves(league)
    for user, team in earlier.team_members.order_by("pk").values_list("user", "team__team_name"):
        try:
            moves.into_team(user, team)
        except ConflictError:
            raise ConflictError(
                f"{team} has more members than this allows.", field="largest_team"
            ) from None
    moves.save()
    plans = earlier.planned_teams.select_related("row")
    plan_teams(league, list(plans))


def _with_teams(place: Place) -> League | None:
    """The league whose teams a roster names: this one, or a course's newest that has teams."""
    if isinstance(place, League):
        return place
    return League.objects.filter(cohort=place.cohort_id, largest_team__gt=1).order_by("pk").last()
