"""The queue of matches: joining it, whose turn is next, and coming back after a failure."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Min, Q, QuerySet, Sum
from django.utils import timezone

from arena.referee import match as plans
from arena.rules.revisions import REVISION, revision_of, write_rules
from uno_arena.accounts.models import User
from uno_arena.bots.models import Version
from uno_arena.core import leases
from uno_arena.core.errors import ConflictError
from uno_arena.core.text import storable
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.models import Match, Seat

SHARE_WINDOW = timedelta(minutes=10)
"""How far back an owner's use of the workers counts against their next turn."""

Status = Match.Status
_UNSTARTED = {"status": Status.QUEUED, "started_at": None, "progress": 0}


@transaction.atomic
def queue_match(
    league: League,
    versions: Sequence[Version],
    *,
    kind: Match.Kind = Match.Kind.LADDER,
    rated: bool = True,
    fillers: Collection[int] = (),
    games: int | None = None,
    seed: str | None = None,
    priority: Match.Priority = Match.Priority.NORMAL,
    sponsor: User | int | None = None,
    staff_only: bool = False,
) -> Match:
    """Queue a match, with its own copy of the rules and limits. `fillers` go unrated."""
    names = tuple(str(version.pk) for version in versions)
    plan = plans.Match(
        seed or plans.new_seed(),
        league.rule_set,
        names,
        games or league.games_per_match,
    )
    match = league.matches.create(
        kind=kind,
        rated=rated,
        staff_only=staff_only,
        priority=priority,
        sponsor_id=sponsor.pk if isinstance(sponsor, User) else sponsor,
        seed=plan.seed,
        commitment=plans.commitment(plan.seed),
        rules=write_rules(plan.rules),
        revision=revision_of(plan.rules),
        limits=league.limits,
        games=plan.games,
    )
    Seat.objects.bulk_create(
        Seat(match=match, position=place, version=version, rated=rated and place not in fillers)
        for place, version in enumerate(versions)
    )
    return match


def playable() -> QuerySet[Match]:
    """Those that this process could start now. A later revision's wait for a newer worker."""
    return leases.free(Match.objects.filter(status=Status.QUEUED, revision__lte=REVISION))


def claim_match(worker: str) -> Match | None:
    """Lease the next match: the most urgent, and then that of the owner who has had least."""
    while candidates := list(playable().values_list("priority", "sponsor").annotate(Min("pk"))):
        urgent = min(priority for priority, _, _ in candidates)
        oldest = {sponsor: pk for priority, sponsor, pk in candidates if priority == urgent}
        used = _seconds_used(oldest.keys()) if len(oldest) > 1 else Counter()
        pk = oldest[min(oldest, key=lambda sponsor: (used[sponsor], oldest[sponsor]))]
        if match := start_match(pk, worker):
            return match
    return None


def start_match(pk: int, worker: str) -> Match | None:
    """Lease one queued match to a worker. None if it can't be played now, or another has it."""
    return leases.take(playable(), pk, worker, status=Status.RUNNING, started_at=timezone.now())


def place_in_queue(match: Match) -> int:
    """Estimate a match's place, from 1. An owner who has had less may still go ahead."""
    ahead = Q(priority__lt=match.priority) | Q(priority=match.priority, pk__lt=match.pk)
    return Match.objects.filter(ahead, status=Status.QUEUED).count() + 1


def hand_back(match: Match) -> None:
    """Put a match back unplayed, in its old place, with nothing counted against it."""
    leases.release(match, **_UNSTARTED)


def match_failed(match: Match, host_error: str) -> None:
    """Record that the host failed, not a bot. The attempt is dropped and made again.

    After the last attempt the match stays void until an admin retries it.
    """
    changes = {**_UNSTARTED, "host_error": storable(host_error, 2000)}
    if leases.is_last_attempt(match):
        changes["status"] = Status.VOID
        changes["void_reason"] = f"The site's machines failed at it {leases.MAX_ATTEMPTS} times."
    leases.release_after_failure(match, **changes)


def retryable() -> QuerySet[Match]:
    """The matches that hosts gave up on. One cancelled, or with a public seed, stays void."""
    return Match.objects.filter(status=Status.VOID, attempts__gte=leases.MAX_ATTEMPTS)


@transaction.atomic
def retry_match(match: Match) -> None:
    league = lock_league(match.league_id)
    if match.rated and (league.sealed_at or match.rule_set != league.rule_set):
        raise ConflictError("The league has ended or changed its rules since this match was made.")
    fresh = {**_UNSTARTED, "attempts": 0, "lease_until": None, "void_reason": ""}
    if not retryable().filter(pk=match.pk).update(**fresh, queued_at=timezone.now()):
        raise ConflictError("Only a match that is void because its hosts failed can be retried.")
    match.refresh_from_db()


def _seconds_used(sponsors: Collection[int | None]) -> Counter[int | None]:
    now = timezone.now()
    theirs = Q(sponsor__in=[sponsor for sponsor in sponsors if sponsor])
    if None in sponsors:
        theirs |= Q(sponsor=None)
    lately = Match.objects.filter(theirs, finished_at__gte=now - SHARE_WINDOW)
    used = Counter(dict(lately.values_list("sponsor").annotate(Sum("seconds"))))
    running = Match.objects.filter(status=Status.RUNNING).values_list("sponsor", "started_at")
    for sponsor, started_at in running:
        # At least a second, or workers that claim together would all serve the same owner.
        used[sponsor] += max(1, (now - (started_at or now)).seconds)
    return used
