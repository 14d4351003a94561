"""Store each mark as its pages showed it, when they worked it out from the present teams."""

import math
from collections import defaultdict
from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.db import migrations

from arena.engine.chance import digest


def store(apps: Any, _: object) -> None:
    for run in apps.get_model("tournaments", "Tournament").objects.filter(format="grading"):
        store_deals(run)
        store_marks(run)
        if run.released_at:
            show_matches(apps, run)


def store_deals(run: Any) -> None:
    """A duel's slot used to say which set of deals it had."""
    for duel in run.duels.all():
        later_set = duel.slot // run.size
        duel.deals = digest(run.seed, f"set/{later_set}", 32).hex() if later_set else run.seed
        duel.save(update_fields=["deals"])


def store_marks(run: Any) -> None:
    league = run.league
    versions = [entry.version for entry in run.entries.order_by("seed")]
    seeds = {version.bot.owner_id: seed for seed, version in enumerate(versions[: run.size])}
    results, scheme = results_of(run, versions), list(run.criteria.all())
    members = {member.user_id: member for member in league.memberships.select_related("team")}
    teams = defaultdict(list)
    for member in members.values():
        teams[member.team.owner_id if member.team else member.user_id].append(member)
    adjustments = {each.user_id: each for each in run.adjustments.all()}
    staff = {user for user, member in members.items() if member.role == "staff"}
    listed = set(league.roster.exclude(user=None).values_list("user", flat=True))
    for user in sorted(({*members, *seeds} - staff) | listed | adjustments.keys()):
        team = members[user].team if user in members else None
        owner = team.owner_id if team else user
        mark = run.marks.model(run=run, user_id=user, team=team.name if team else "")
        mark.teammates = [each.user_id for each in teams[owner] if each.user_id != user]
        if owner in seeds:
            mark.version, mark.status = versions[seeds[owner]], "entered"
            mark.awaited = mark.version if run.status == "running" else None
            mark.results = results[seeds[owner]]
            mark.days_late = days_late(league, teams[owner], mark.version)
            mark.penalty = min(mark.days_late * league.late_penalty, 100)
            met = (line for line in scheme if is_met(line, *mark.results[line.baseline]))
            mark.earned = sum((line.points for line in met), Decimal(0))
        else:
            mark.status = why_no_entry(league, owner)
        if user in adjustments:
            mark.override, mark.comment = adjustments[user].mark, adjustments[user].comment
        mark.save()


def results_of(run: Any, versions: list[Any]) -> list[list[list[int]]]:
    """Wins and games, by the entry's seed and then the baseline."""
    results = [[[0, 0] for _ in range(run.rounds)] for _ in range(run.size)]
    for duel in run.duels.filter(state="played"):
        if not any(versions[seed].bot.disqualified_at for seed in (duel.first, duel.second)):
            result = results[duel.first][duel.second - run.size]
            result[0] += duel.first_games
            result[1] += duel.first_games + duel.second_games
    return results


def is_met(line: Any, wins: int, games: int) -> bool:
    return bool(games and 100 * wins >= line.win_percent * games)


def days_late(league: Any, members: list[Any], version: Any) -> int:
    if league.closes_at is None:
        return 0
    deadline = max([league.closes_at, *(each.deadline for each in members if each.deadline)])
    late: timedelta = version.received_at - deadline
    return max(math.ceil(late / timedelta(days=1)), 0)


def why_no_entry(league: Any, owner: int) -> str:
    if league.bots.filter(owner=owner).exclude(disqualified_at=None).exists():
        return "disqualified"
    latest = league.versions.filter(bot__owner=owner).order_by("pk").last()
    if latest is None:
        return "no upload"
    return "not entered" if latest.status == "active" else str(latest.status)


def show_matches(apps: Any, run: Any) -> None:
    seats = apps.get_model("matches", "Seat").objects
    for seat in seats.filter(position=0, match__sitting__duel__tournament=run):
        seat.match.readers.add(
            *run.marks.filter(version=seat.version_id).values_list("user", flat=True)
        )


class Migration(migrations.Migration):
    dependencies = [("classroom", "0001_initial"), ("matches", "0006_add_readers_and_shares")]

    operations = [migrations.RunPython(store)]
