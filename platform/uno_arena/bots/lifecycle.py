"""A version's life: checking, then rejected or active, and from active to retired and back.

A bot has at most one active version, and an entrant at most `League.active_bots` active bots.
"""

from collections.abc import Sequence

from django.apps import apps
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from uno_arena.accounts.models import User
from uno_arena.bots.access import check_may_manage, owns
from uno_arena.bots.models import Bot, Upload, Version
from uno_arena.core.errors import ConflictError
from uno_arena.core.text import storable
from uno_arena.entrants.models import Entrant
from uno_arena.jobs import leases
from uno_arena.jobs.models import Job
from uno_arena.leagues.access import require_teacher
from uno_arena.leagues.models import League, lock_league

FAILURES_TO_RETIRE = 3

Status = Version.Status


def unchecked() -> QuerySet[Version]:
    return Version.objects.filter(status=Status.CHECKING)


@transaction.atomic
def record_verdict(
    job: Job,
    *,
    ok: bool,
    message: str,
    warnings: Sequence[str] = (),
    output: str = "",
    seconds_per_game: float | None = None,
) -> None:
    """Store a check's result. Only a version that passes takes over from the active one."""
    version = Version.objects.get(pk=job.subject)
    league = lock_league(version.league_id)
    Version.objects.filter(pk=version.pk).update(
        status=Status.RETIRED if ok else Status.REJECTED,
        message=storable(message),
        warnings=[storable(warning) for warning in warnings],
        checked_at=timezone.now(),
        seconds_per_game=seconds_per_game,
        mail_due=not ok,
    )
    Upload.objects.filter(version=version).update(check_output=storable(output))
    leases.finish(job)
    if ok:
        try:
            _check_not_overtaken(version)
            _activate(version, league)
        except ConflictError as obstacle:
            Version.objects.filter(pk=version.pk).update(retired_reason=str(obstacle))


@transaction.atomic
def check_failed(job: Job) -> None:
    """Record that the host failed, not the bot. The check is tried again, but not for ever."""
    if leases.is_last_attempt(job):
        Version.objects.filter(pk=job.subject).update(
            status=Status.REJECTED,
            mail_due=True,
            checked_at=timezone.now(),
            message=f"The site tried {leases.MAX_ATTEMPTS} times to check this upload, and its own "
            "machines failed each time. Upload the same file to try again, and tell an admin.",
        )
    leases.fail(job)


@transaction.atomic
def retire(actor: User, version: Version) -> None:
    """Take a version off the ladder. It keeps its rating, and matches under way still count."""
    _lock_for_change(actor, version)
    if version.status != Status.ACTIVE:
        raise ConflictError(f"Only an active version can be retired. This one is {version.status}.")
    own = owns(actor, version.bot)
    by = "its owner" if own else "the league's staff"
    withdraw(Version.objects.filter(pk=version.pk), f"Retired by {by}.", mail=not own)
    version.refresh_from_db()


@transaction.atomic
def restore(actor: User, version: Version) -> None:
    """Bring a retired version back in place of the active one, with the rating that it had."""
    league = _lock_for_change(actor, version)
    if version.status != Status.RETIRED:
        raise ConflictError(
            f"Only a retired version can be brought back. This one is {version.status}."
        )
    _activate(version, league)
    version.refresh_from_db()


@transaction.atomic
def set_published(actor: User, bot: Bot, *, published: bool) -> None:
    """Let a class play and study a staff bot, with its past matches, or make it secret again."""
    require_teacher(actor, bot.league)
    lock_league(bot.league_id)
    Bot.objects.filter(pk=bot.pk).update(published=False)
    if not Bot.objects.secret().filter(pk=bot.pk).exists():
        raise ConflictError("Only a staff bot in a class is ever secret.")
    Bot.objects.filter(pk=bot.pk).update(published=published)
    if not published:
        _drop_queued_matches(list(bot.versions.values_list("pk", flat=True)))


def withdraw(versions: QuerySet[Version], reason: str, *, mail: bool = False) -> None:
    """Retire those of these versions that are active, with no check of anyone's rights.

    Their queued ladder matches are dropped. One under way is not, or an owner could retire a bot
    to get out of a match that is going badly.
    """
    if leaving := list(versions.filter(status=Status.ACTIVE).values_list("pk", flat=True)):
        active = Version.objects.filter(pk__in=leaving, status=Status.ACTIVE)
        active.update(status=Status.RETIRED, retired_reason=reason, mail_due=mail)
        _drop_queued_matches(leaving)


def track_failures(version: Version, failure: str) -> None:
    """Count a version's failures in rated matches, and retire it after several in a row."""
    row = Version.objects.filter(pk=version.pk)
    if not failure:
        row.filter(failures_in_a_row__gt=0).update(failures_in_a_row=0)
    elif not version.bot.house:
        row.update(failures_in_a_row=F("failures_in_a_row") + 1)
        withdraw(
            row.filter(failures_in_a_row__gte=FAILURES_TO_RETIRE),
            f"It failed in {FAILURES_TO_RETIRE} matches in a row, the last time with "
            f'"{failure}". Its matches show the cause to its owner.',
            mail=True,
        )


def check_room(entrant: Entrant, league: League, bot: Bot | None) -> None:
    """Raise if this bot, or a new one, would pass its entrant's limit of active bots."""
    active = league.versions.filter(status=Status.ACTIVE, bot__entrant=entrant)
    if bot and (bot.house or active.filter(bot=bot).exists()):
        return
    if active.filter(bot__disqualified_at=None).count() >= league.active_bots:
        raise ConflictError(
            f"This league's limit of active bots for each entrant is {league.active_bots}. "
            "Retire one first, or upload under the name of one that is active."
        )


def replaced_by(successor: Version) -> str:
    """The reason that a version has for being retired, once another has taken its place."""
    return f"Replaced by version {successor.number}."


def _drop_queued_matches(versions: list[int]) -> None:
    # By name, since `matches` imports this app.
    apps.get_model("matches", "Match").objects.drop_queued_for(versions)


def _check_not_overtaken(version: Version) -> None:
    """Raise if a later version is active already, since checks can finish out of order."""
    newer = version.bot.versions.filter(number__gt=version.number, status=Status.ACTIVE)
    if successor := newer.first():
        raise ConflictError(replaced_by(successor))


def _activate(version: Version, league: League) -> None:
    bot = Bot.objects.select_related("entrant__contact").get(pk=version.bot_id)
    if bot.disqualified:
        raise ConflictError("The bot has been disqualified.")
    if bot.entrant.contact.deleted_at:
        raise ConflictError("Its owner's account has been deleted.")
    check_room(bot.entrant, league, bot)
    withdraw(bot.versions.all(), replaced_by(version))
    Version.objects.filter(pk=version.pk).update(
        status=Status.ACTIVE, retired_reason="", failures_in_a_row=0
    )


def _lock_for_change(actor: User, version: Version) -> League:
    league = lock_league(version.league_id)
    version.refresh_from_db()
    check_may_manage(actor, version)
    if league.sealed_at:
        raise ConflictError("The season is over, and its standings no longer change.")
    return league
