"""Take a version's fingerprint: what its source looks like, and how it plays."""

import hashlib
import json
from contextlib import suppress

from django.db.models import F, Q, QuerySet

from sandbox.bundle import Bundle
from sandbox.intake import IntakeError
from uno_arena.bots.models import Version
from uno_arena.bots.uploads import bundle_of
from uno_arena.flags.detection.behaviour import read_choices
from uno_arena.flags.detection.source import fingerprints
from uno_arena.flags.detection.sparring import Connect, Deals, spar
from uno_arena.flags.handouts import files_of
from uno_arena.flags.models import Fingerprint, Handout, Screening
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
    in_scheme = league.criteria.exclude(baseline=None).values("baseline")
    master = Q(bot__house=True, bot__name=STRONGEST_HOUSE_BOT)
    return league.versions.filter(
        master | Q(pk__in=baselines.values("version")) | Q(pk__in=in_scheme)
    )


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


def deals_of(screening: Screening) -> Deals:
    league = screening.league
    return Deals(screening.secret, league.rule_set, league.players, league.games_per_match)


def to_play_on(screening: Screening) -> str:
    """The method of a fingerprint that can still be compared, but is to be taken again, longer."""
    return f"+{method_of(screening)[1:]}"


def without_fingerprint(screening: Screening) -> QuerySet[Version]:
    """The versions still to be taken, in order: active ones before retired, and then by age."""
    versions = screened(screening.league).exclude(fingerprint__method=method_of(screening))
    return versions.order_by("status", "pk")


def unread_handouts(screening: Screening) -> QuerySet[Handout]:
    return screening.league.handouts.exclude(method=method_of(screening))


def files_to_take(subject: Version | Handout) -> Bundle:
    return bundle_of(subject.pk) if isinstance(subject, Version) else files_of(subject)


def take_fingerprint(
    screening: Screening, subject: Version | Handout, connect: Connect
) -> Fingerprint | Handout:
    """Read some code and play it through `connect`. Nothing is stored, and its output is lost."""
    deals, taken = deals_of(screening), source_only(screening, subject)
    longer = isinstance(taken, Fingerprint) and taken.longer
    name = f"{subject._meta.model_name} {subject.pk}"
    choices, examples = read_choices(spar(deals, connect, name, longer=longer))
    taken.choices = choices.pack()
    if isinstance(taken, Fingerprint):
        taken.examples = examples
    return taken


def source_only(screening: Screening, subject: Version | Handout) -> Fingerprint | Handout:
    taken: Fingerprint | Handout
    if isinstance(subject, Handout):
        taken = subject
    else:
        longer = Fingerprint.objects.filter(version=subject, longer=True).exists()
        taken = Fingerprint(version=subject, longer=longer)
    taken.method, taken.choices, taken.source = method_of(screening), b"", b""
    with suppress(IntakeError):  # A later release may refuse a handout, and must not stop at it.
        taken.source = fingerprints(files_to_take(subject)).astype("<u4").tobytes()
    return taken
