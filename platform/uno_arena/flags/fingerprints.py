"""Take a version's fingerprint: what its source looks like, and how it plays."""

import hashlib
import json

from django.db.models import F, Q, QuerySet

from uno_arena.bots.models import Upload, Version
from uno_arena.flags.detection.behaviour import read_choices
from uno_arena.flags.detection.source import fingerprints
from uno_arena.flags.detection.sparring import Connect, Deals, spar
from uno_arena.flags.models import Fingerprint, Screening
from uno_arena.leagues.models import League
from uno_arena.tournaments.models import Entry, Tournament

#: Raise it when a change to `detection` alters what is stored. Every version is then taken again.
METHOD = 1
STRONGEST_HOUSE_BOT = "master"


def protected(league: League) -> QuerySet[Version]:
    """The versions that nobody may upload as their own: `master`, and grading baselines."""
    baselines = Entry.objects.filter(
        tournament__league=league,
        tournament__format=Tournament.Kind.GRADING,
        seed__gte=F("tournament__size"),
    )
    master = Q(bot__house=True, bot__name=STRONGEST_HOUSE_BOT)
    return league.versions.filter(master | Q(pk__in=baselines.values("version")))


def screened(league: League) -> QuerySet[Version]:
    """Every version that passed its check and still has its code, but the simple house bots."""
    return league.versions.filter(
        Q(bot__house=False) | Q(pk__in=protected(league)),
        erased=False,
        status__in=[Version.Status.ACTIVE, Version.Status.RETIRED],
    )


def method_of(screening: Screening) -> str:
    league = screening.league
    terms = METHOD, league.rule_set.as_dict(), league.players, league.games_per_match
    return hashlib.sha256(json.dumps(terms, sort_keys=True).encode()).hexdigest()


def without_fingerprint(screening: Screening) -> QuerySet[Version]:
    """The versions still to be taken, in order: active ones before retired, and then by age."""
    versions = screened(screening.league).exclude(fingerprint__method=method_of(screening))
    return versions.order_by("status", "pk")


def take_fingerprint(screening: Screening, version: Version, connect: Connect) -> Fingerprint:
    """Read a version and play it through `connect`. Nothing is stored, and its output is lost."""
    league = screening.league
    deals = Deals(screening.secret, league.rule_set, league.players, league.games_per_match)
    choices, examples = read_choices(spar(deals, connect, f"version {version.pk}"))
    fingerprint = source_only(screening, version)
    fingerprint.choices, fingerprint.examples = choices.pack(), examples
    return fingerprint


def source_only(screening: Screening, version: Version) -> Fingerprint:
    bundle = Upload.objects.get(version=version).bundle()
    source = fingerprints(bundle).astype("<u4").tobytes() if bundle else b""
    return Fingerprint(version=version, method=method_of(screening), source=source, choices=b"")
