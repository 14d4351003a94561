"""List everyone who is expected in a league, each with their entry or the reason for none."""

from collections.abc import Mapping
from dataclasses import dataclass

from uno_arena.accounts.models import User
from uno_arena.bots.models import Version
from uno_arena.leagues.models import League, Membership, RosterEntry


@dataclass(frozen=True, slots=True)
class Participant:
    """Someone on the roster, in the league, or both."""

    roster_entry: RosterEntry | None
    user: User | None
    entry: Version | None
    status: str


def participants(league: League, entries: Mapping[int, Version]) -> list[Participant]:
    """List the roster in its order, then other entrants by name. `entries` is by owner's id."""
    reasons = _reasons_for_no_entry(league)

    def participant(roster_entry: RosterEntry | None, user: User | None) -> Participant:
        if user is None:
            return Participant(roster_entry, None, None, "not joined")
        entry = entries.get(user.pk)
        if user.deleted_at:
            status = "account deleted"
        elif entry:
            status = "disqualified" if entry.bot.disqualified else "entered"
        else:
            status = reasons.get(user.pk, "no upload")
        return Participant(roster_entry, user, entry, status)

    roster = list(league.roster.select_related("user"))
    members = league.memberships.filter(role=Membership.Role.ENTRANT).select_related("user")
    others = {member.user for member in members} | {entry.bot.owner for entry in entries.values()}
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
