"""Moving people between entrants, in the same few queries for one person or a whole class."""

from collections import Counter

from django.db.models import Exists, OuterRef, Subquery

from uno_arena.core.errors import ConflictError
from uno_arena.entrants.models import Entrant, TeamMember
from uno_arena.leagues.models import League


class Moves:
    """They are checked in memory, and then saved together. The caller holds the league's lock.

    People go by their accounts' ids. Case is folded here, as the two databases differ in that.
    """

    def __init__(self, league: League) -> None:
        self._league = league
        rows = league.entrants.in_bulk()
        self._alone = {row.contact_id: row for row in rows.values() if not row.team_name}
        self._teams = {row.team_name.casefold(): row for row in rows.values() if row.team_name}
        places = league.team_members.values_list("user", "team")
        self._places = {user: rows[team].team_name.casefold() for user, team in places}
        self._sizes = Counter(self._places.values())
        self._moved: dict[int, Entrant | None] = {}

    def has_team(self, name: str) -> bool:
        return name.casefold() in self._teams

    def is_in_team(self, user: int, name: str) -> bool:
        return self._places.get(user) == name.casefold()

    def into_team(self, user: int, name: str) -> Entrant:
        """Put someone in the team of this name, which may be new, or refuse and change nothing."""
        key, old, largest = name.casefold(), self.entrant_of(user), self._league.largest_team
        team = self._teams.get(key)
        if team and team is old:
            return team
        if max(self._sizes[key], 1) >= largest:
            raise ConflictError(f"This league's largest team is {largest}.", field="team")
        check_not_disqualified(old)
        check_not_disqualified(team)
        if team is None:
            # Someone who was given more time must not lose it by starting a team.
            team = Entrant(league=self._league, team_name=name, contact_id=user)
            team.deadline, self._teams[key] = old.deadline if old else None, team
        self.out_of_team(user)
        self._places[user], self._moved[user] = key, team
        self._sizes[key] += 1
        return team

    def out_of_team(self, user: int) -> None:
        if user in self._places:
            self._sizes[self._places.pop(user)] -= 1
        self._moved[user] = None

    def entrant_of(self, user: int) -> Entrant | None:
        return self._teams[self._places[user]] if user in self._places else self._alone.get(user)

    def save(self) -> None:
        league = self._league
        Entrant.objects.bulk_create([team for team in self._teams.values() if team.pk is None])
        league.planned_teams.filter(row__user__in=self._moved).delete()  # Or they would move back.
        league.team_members.filter(user__in=self._moved).delete()
        TeamMember.objects.bulk_create(
            TeamMember(league=league, team=team, user_id=user)
            for user, team in self._moved.items()
            if team
        )
        renew_contacts(league)
        # A team that is left empty is kept if it has anything to lose.
        league.entrants.teams().filter(members=None, bots=None, deadline=None).delete()


def renew_contacts(league: League, leaving: int = 0) -> None:
    """Make the earliest member the contact of each team whose own has left it, or is leaving."""
    members = TeamMember.objects.filter(team=OuterRef("pk"), user__deleted_at=None)
    members = members.exclude(user=leaving).order_by("pk")
    has_contact = Exists(members.filter(user=OuterRef("contact")))
    stale = league.entrants.filter(Exists(members), ~has_contact)
    stale.update(contact=Subquery(members.values("user")[:1]))


def check_not_disqualified(entrant: Entrant | None) -> None:
    if entrant and entrant.disqualified_at:
        raise ConflictError(f"{entrant} is disqualified. Reinstate them first.", field="team")
