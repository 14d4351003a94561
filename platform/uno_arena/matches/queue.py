"""The queue of matches: joining it, being moved aside as slow, and coming back after a failure."""

from collections.abc import Collection, Mapping, Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from arena.referee import match as plans
from arena.rules.revisions import REVISION, revision_of, write_rules
from uno_arena.bots.models import SITE, Version
from uno_arena.bots.speed import is_slow
from uno_arena.core import leases
from uno_arena.core.errors import ConflictError
from uno_arena.core.text import storable
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches import pacing
from uno_arena.matches.models import Match, Seat

Status = Match.Status
_UNSTARTED: dict[str, object] = {
    "status": Status.QUEUED,
    "started_at": None,
    "progress": 0,
    "wins_so_far": [],
    "seconds": 0,
}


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
    share: str = SITE,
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
        pace=pacing.pace_of([version.seconds_per_game or 0 for version in versions], plan.games),
        share=share,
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


def start_match(pk: int, worker: str) -> Match | None:
    """Lease one queued match to a worker. None if it can't be played now, or another has it."""
    return leases.take(playable(), pk, worker, status=Status.RUNNING, started_at=timezone.now())


@transaction.atomic
def move_aside(match: Match, pace: Match.Pace, speeds: Mapping[Version, float]) -> None:
    """Record that a running match has proved slower than was known, and what its bots take."""
    lock_league(match.league_id)
    share = _share(match, speeds)
    leases.renew(match, pace=pace, share=share)
    match.pace, match.share = pace, share
    note_slow_bots(match, speeds)


@transaction.atomic
def note_slow_bots(match: Match, speeds: Mapping[Version, float]) -> None:
    """Mark a match's slow bots, and their queued matches, so that they surprise nobody again.

    Only the ladder counts, since a challenger could drag the games out to make a rival look slow.
    """
    slow = {version.pk: speed for version, speed in speeds.items() if is_slow(speed)}
    if match.kind != Match.Kind.LADDER or not slow:
        return
    lock_league(match.league_id)
    for pk, speed in slow.items():
        Version.objects.filter(pk=pk).update(seconds_per_game=speed)
    for queued in Match.objects.filter(status=Status.QUEUED).with_seat(version__in=slow):
        seated = [seat.version for seat in queued.seats.select_related("version__bot")]
        known = {version: version.seconds_per_game or 0 for version in seated}
        Match.objects.filter(pk=queued.pk, status=Status.QUEUED).update(
            pace=max(queued.pace, pacing.pace_of([known[each] for each in seated], queued.games)),
            share=_share(queued, known),
        )


def place_in_queue(match: Match) -> int:
    """Estimate a match's place in its lane, from 1. An owner who has had less may go ahead."""
    lane = pacing.lane_of(match.kind, match.priority, match.pace)
    older = Match.objects.filter(status=Status.QUEUED, pk__lt=match.pk)
    classes = older.values_list("kind", "priority", "pace")
    return 1 + sum(pacing.lane_of(*each) is lane for each in classes)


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


def _share(match: Match, speeds: Mapping[Version, float]) -> str:
    """Who asks for a challenge or a tournament pays for it, however slow another's bot is."""
    if match.kind != Match.Kind.LADDER:
        return match.share
    shares = [version.bot.share for version in speeds]
    return pacing.ladder_share(match.share, shares, list(speeds.values()))
