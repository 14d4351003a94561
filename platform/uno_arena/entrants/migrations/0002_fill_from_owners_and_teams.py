"""Make an entrant of each team, and of each person who has bots, an extension or a ruling."""

import re
from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Q, Subquery


def fill(apps: Any, _: object) -> None:
    versions = apps.get_model("bots", "Version").objects
    owner = apps.get_model("bots", "Bot").objects.filter(pk=OuterRef("bot")).values("owner")
    versions.filter(uploaded_by=None, bot__house=False).update(uploaded_by=Subquery(owner))
    versions.filter(filename="deleted", upload__packed_bundle=b"", upload__data=b"").update(
        erased=True
    )
    for league in apps.get_model("leagues", "League").objects.all():
        by_owner = make_entrants(league)
        for owner_id, entrant in by_owner.items():
            league.bots.filter(owner=owner_id).update(entrant=entrant)
        for choice in apps.get_model("bots", "FinalEntry").objects.filter(league=league):
            league.entrants.filter(bots=choice.version.bot_id).update(chosen_entry=choice.version)
        name_shares(league, by_owner)
        rename_flags(league, by_owner)
        # A roster now names a team only until its student has been put in it.
        league.roster.filter(user__in=league.team_members.values("user")).update(team="")


def make_entrants(league: Any) -> dict[int, Any]:
    """Return them by the id of the account under which their bots were stored."""
    by_owner = {}
    for team in league.teams.order_by("pk"):
        members = list(team.members.order_by("pk"))
        entrant = by_owner[team.owner_id] = league.entrants.create(
            team_name=team.name,
            contact_id=team.owner_id,
            invite_code=team.invite_code,
            **terms_of(members),
        )
        for member in members:
            entrant.members.create(league=league, user_id=member.user_id)
    alone = league.memberships.filter(team=None)
    special = alone.filter(Q(deadline__isnull=False) | Q(disqualified_at__isnull=False))
    people = {*special.values_list("user", flat=True), *league.bots.values_list("owner", flat=True)}
    for user in sorted(people - by_owner.keys()):
        terms = terms_of(list(alone.filter(user=user)))
        by_owner[user] = league.entrants.create(contact_id=user, **terms)
    return by_owner


def terms_of(members: list[Any]) -> dict[str, Any]:
    return {
        name: max(filter(None, (getattr(member, name) for member in members)), default=None)
        for name in ("deadline", "disqualified_at")
    }


def name_shares(league: Any, by_owner: dict[int, Any]) -> None:
    waiting = league.matches.filter(status__in=["queued", "running", "void"]).exclude(sponsor=None)
    for kind, sponsor in set(waiting.values_list("kind", "sponsor")):
        entrant = by_owner.get(sponsor) if kind in ("ladder", "challenge") else None
        share = f"entrant:{entrant.pk}" if entrant else f"user:{sponsor}"
        waiting.filter(kind=kind, sponsor=sponsor).update(share=share)


def rename_flags(league: Any, by_owner: dict[int, Any]) -> None:
    """A flag is known by its subject, so a dismissed one would otherwise be raised again."""
    flags = list(league.flags.filter(kind="thrown").select_related("other__bot").order_by("pk"))
    for flag in flags:  # The old and the new numbers may overlap.
        league.flags.filter(pk=flag.pk).update(subject=f"flag {flag.pk}")
    for flag in flags:
        subject = re.sub(r"\d+$", str(by_owner[flag.other.bot.owner_id].pk), flag.subject)
        if not league.flags.filter(kind="thrown", subject=subject).exists():
            league.flags.filter(pk=flag.pk).update(subject=subject)


class Migration(migrations.Migration):
    dependencies = [
        ("entrants", "0001_initial"),
        ("classroom", "0002_store_marks"),
        ("flags", "0001_initial"),
    ]

    operations = [migrations.RunPython(fill)]
