"""List everyone who is expected in a league, each with their entry or the reason for none."""

from collections.abc import Mapping
from dataclasses import dataclass

from uno_arena.accounts.models import User
from uno_arena.bots.entries import final_entries
from uno_arena.bots.models import Version
from uno_arena.classroom.models import Mark, RosterEntry, roster_of
from uno_arena.entrants.models import Entrant
from uno_arena.leagues.models import League, Membership

ENTERED = "entered"
NOT_JOINED = "not joined"
DROPPED = "dropped"


@dataclass(frozen=True, slots=True)
class Participant:
    """Someone on the roster, in the league, or both. A team's members share its entry."""

    roster_entry: RosterEntry | None
    user: User | None
    role: str | None
    """None for someone who hasn't joined, or has been dropped."""
    entrant: Entrant | None = None
    entry: Version | None = None
    upload_status: str = "no upload"
    """`ENTERED`, or why they have no entry."""
    team: str = ""
    planned_team: str = ""

    @property
    def name(self) -> str:
        """Their real name if the roster has it."""
        return str(self.roster_entry or self.user)

    @property
    def details(self) -> RosterEntry:
        """Their roster row, or an empty one."""
        return self.roster_entry or RosterEntry()

    @property
    def team_name(self) -> str:
        """Their team, or else the one that the roster means them for."""
        return self.team or self.planned_team

    @property
    def status(self) -> str:
        return self.status_with(self.entry, self.upload_status)

    def status_with(self, entry: Version | None, upload_status: str) -> str:
        """Say what has become of the person and this entry, if that says more than the upload."""
        if self.user is None:
            return NOT_JOINED
        if self.role is None:
            return DROPPED
        if entry and entry.bot.disqualified:
            return "disqualified"
        return "account deleted" if self.user.deleted_at else upload_status


def participants(league: League, entries: Mapping[int, Version] | None = None) -> list[Participant]:
    """List the roster in its order, then by name the others who enter or have entered.

    `entries` goes by the entrant's id, and is by default the final entries.
    """
    entries = final_entries(league) if entries is None else entries
    reasons = _reasons_for_no_entry(league)
    members = list(league.memberships.select_related("user"))
    roles = {member.user_id: member.role for member in members}
    rows = league.entrants.select_related("contact").in_bulk()
    entrants = {row.contact_id: row for row in rows.values() if not row.team_name}
    entrants |= {user: rows[team] for user, team in league.team_members.values_list("user", "team")}
    planned = dict(league.planned_teams.values_list("row", "name"))

    def participant(roster_entry: RosterEntry | None, user: User | None) -> Participant:
        role, entrant = (roles.get(user.pk), entrants.get(user.pk)) if user else (None, None)
        plan = planned.get(roster_entry.pk, "") if roster_entry else ""
        if entrant is None:
            return Participant(roster_entry, user, role, planned_team=plan)
        entry = entries.get(entrant.pk)
        status = ENTERED if entry else reasons.get(entrant.pk, "no upload")
        return Participant(
            roster_entry, user, role, entrant, entry, status, entrant.team_name, plan
        )

    roster = list(roster_of(league).select_related("user"))
    marked = User.objects.filter(pk__in=Mark.objects.filter(run__league=league).values("user"))
    others = {member.user for member in members if member.role == Membership.Role.ENTRANT}
    others |= {rows[pk].contact for pk in entries} | set(marked)
    others -= {roster_entry.user for roster_entry in roster}
    return [participant(roster_entry, roster_entry.user) for roster_entry in roster] + [
        participant(None, user) for user in sorted(others, key=lambda user: user.username.lower())
    ]


def students(league: League) -> dict[User, Participant]:
    """Those who get a mark if the league is graded now: its members, but for the staff."""
    everyone = participants(league)
    return {
        each.user: each for each in everyone if each.user and each.role == Membership.Role.ENTRANT
    }


def _reasons_for_no_entry(league: League) -> dict[int, str]:
    """Map each entrant's id to why it would have no entry: a ruling, or its latest upload."""
    rows = league.versions.order_by("pk").values_list("bot__entrant", "status")
    reasons = {pk: "not entered" if status == "active" else status for pk, status in rows}
    struck = league.bots.exclude(disqualified_at=None).values_list("entrant", flat=True)
    return reasons | dict.fromkeys(struck, "disqualified")
