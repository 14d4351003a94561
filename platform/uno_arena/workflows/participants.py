"""List everyone who is expected in a league, each with their entry or the reason for none."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from uno_arena.accounts.models import User
from uno_arena.bots.models import Version
from uno_arena.leagues.models import League, Membership, RosterEntry, Team


@dataclass(frozen=True, slots=True)
class Participant:
    """Someone on the roster, in the league, or both. A team's members share its entry."""

    roster_entry: RosterEntry | None
    user: User | None
    status: str
    entry: Version | None = None
    team: Team | None = None
    extension: datetime | None = None

    @property
    def name(self) -> str:
        """Their real name if the roster has it."""
        return str(self.roster_entry or self.user)

    @property
    def team_name(self) -> str:
        """Their team's, or else the one that the roster means them for."""
        return self.team.name if self.team else (self.roster_entry or RosterEntry()).team


def participants(league: League, entries: Mapping[int, Version]) -> list[Participant]:
    """List the roster in its order, then other entrants by name. `entries` is by owner's id."""
    reasons = _reasons_for_no_entry(league)
    members = {m.user_id: m for m in league.memberships.select_related("user", "team")}
    extensions: dict[int, datetime] = {}
    for member in members.values():
        if member.deadline:
            owner = member.team.owner_id if member.team else member.user_id
            extensions[owner] = max(member.deadline, extensions.get(owner, member.deadline))

    def participant(roster_entry: RosterEntry | None, user: User | None) -> Participant:
        if user is None:
            return Participant(roster_entry, None, "not joined")
        team = members[user.pk].team if user.pk in members else None
        owner = team.owner_id if team else user.pk
        entry = entries.get(owner)
        if entry and entry.bot.disqualified:
            status = "disqualified"
        elif user.deleted_at:
            status = "account deleted"
        else:
            status = "entered" if entry else reasons.get(owner, "no upload")
        return Participant(roster_entry, user, status, entry, team, extensions.get(owner))

    roster = list(league.roster.select_related("user"))
    others = {m.user for m in members.values() if m.role == Membership.Role.ENTRANT}
    others |= {entry.bot.owner for entry in entries.values()}
    others -= {roster_entry.user for roster_entry in roster}
    return [participant(roster_entry, roster_entry.user) for roster_entry in roster] + [
        participant(None, user) for user in sorted(others, key=lambda user: user.username.lower())
    ]


def _reasons_for_no_entry(league: League) -> dict[int, str]:
    """Map each owner's id to why they would have no entry: a ruling, or their latest upload."""
    rows = league.versions.order_by("pk").values_list("bot__owner", "status")
    reasons = {owner: "not entered" if status == "active" else status for owner, status in rows}
    struck = league.bots.exclude(disqualified_at=None).values_list("owner", flat=True)
    return reasons | dict.fromkeys(struck, "disqualified")
