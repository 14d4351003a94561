"""A table from its opening to its close. No table changes a rating."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from arena.engine.choices import IllegalMoveError
from arena.referee.match import new_seed
from arena.rules.revisions import write_rules
from uno_arena.accounts.models import User, Viewer
from uno_arena.bots.models import Version
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError
from uno_arena.core.rate_limits import spend
from uno_arena.core.text import storable
from uno_arena.jobs import leases
from uno_arena.jobs.dispatcher import add_job, cancel_jobs
from uno_arena.jobs.models import Job, share_of
from uno_arena.jobs.queues import Queue
from uno_arena.leagues.models import League
from uno_arena.matches.seating import FILLER_BOT
from uno_arena.practice.game import HandGame
from uno_arena.practice.models import Table
from uno_arena.practice.opponents import opponents_for

Status = Table.Status

MOST_OPEN = 3
"""For one person, against uploaded bots. The others cost nothing while they wait."""
IDLE_LIMIT = timedelta(minutes=30)
LEFT = "You left the table."


def tables_of(viewer: Viewer, guest: str = "") -> QuerySet[Table]:
    """Those of an account, and those opened as a visitor under this key."""
    tables = Table.objects.filter(league__in=League.objects.visible_to(viewer))
    own = tables.filter(user=viewer) if isinstance(viewer, User) else tables.none()
    return own | tables.filter(guest=guest) if guest else own


@transaction.atomic
def open_table(
    viewer: Viewer,
    league: League,
    opponent_ids: Sequence[int],
    *,
    visitor: str,
    guest: str = "",
    one_round: bool = False,
) -> Table:
    """Seat a person against these versions, with the usual filler in any seats left."""
    seats = _seat_opponents(viewer, league, opponent_ids)
    user = viewer if isinstance(viewer, User) else None
    rules = replace(league.rule_set, rounds=1) if one_round else league.rule_set
    table = Table(
        league=league,
        user=user,
        guest="" if user else guest,
        seed=new_seed(),
        rules=write_rules(rules),
        names=[user.username if user else "Guest", *(name for name, _ in seats)],
        opponents=[bot for _, bot in seats],
    )
    spend("tables", visitor, settings.TABLES_PER_HOUR)
    if user and table.uploaded:
        spend("challenges", user.pk, settings.CHALLENGES_PER_HOUR)
        still_open = Table.objects.filter(user=user).exclude(status=Status.OVER)
        if sum(bool(each.uploaded) for each in still_open) >= MOST_OPEN:
            raise ConflictError(
                f"You have {MOST_OPEN} tables open against entrants' bots. Finish or leave one."
            )
    game = HandGame(table)
    game.play_bots()
    _take_on(table, game)
    table.save()
    _ask_for_a_reply(table)
    return table


def make_move(table: Table, move: str, turn: int | None = None) -> None:
    """Make the person's move, and the house bots' replies. `turn` guards against a second click."""
    if table.status == Status.OVER:
        raise ConflictError("This game is over.")
    stale = ConflictError("The game has moved on, or it is not your turn. Look at the table again.")
    if table.status == Status.WAITING or turn not in (None, table.turn):
        raise stale
    game = HandGame(table)
    try:
        game.move(move)
    except IllegalMoveError as error:
        raise InvalidError(storable(str(error)), field="move") from None
    game.play_bots()
    unchanged = Table.objects.filter(pk=table.pk, status=Status.YOUR_TURN, turn=table.turn)
    with transaction.atomic():
        if not unchanged.update(**_take_on(table, game), turn=table.turn + 1):
            raise stale
        _ask_for_a_reply(table)
    table.turn += 1


@transaction.atomic
def close_table(table: Table, why: str) -> None:
    """End a game early. Its finished rounds can still be watched and reviewed."""
    part = HandGame(table).finished_part()
    still_open = Table.objects.filter(pk=table.pk).exclude(status=Status.OVER)
    still_open.update(
        status=Status.OVER,
        message=why,
        record=part.pack() if part else b"",
        changed_at=timezone.now(),
    )
    cancel_jobs(Job.Kind.TABLE, [table.pk])
    table.refresh_from_db()


def close_idle_tables() -> None:
    still_open = Table.objects.filter(status__in=[Status.WAITING, Status.YOUR_TURN])
    for table in still_open.filter(changed_at__lt=timezone.now() - IDLE_LIMIT):
        close_table(table, f"Nobody moved for {IDLE_LIMIT.seconds // 60} minutes.")


# The worker's side


@transaction.atomic
def store_reply(job: Job, table: Table, game: HandGame) -> None:
    """Store the bots' moves. The job then rests, and keeps their sandboxes for the next reply."""
    Table.objects.filter(pk=table.pk).update(**_take_on(table, game))
    job.state, job.attempts = Job.State.RESTING, 0
    leases.renew(job, state=job.state, attempts=job.attempts)


@transaction.atomic
def let_go(job: Job) -> None:
    """End a job. If the person has moved meanwhile, the reply gets a new one."""
    table = Table.objects.select_for_update().get(pk=job.subject)
    leases.finish(job)
    _ask_for_a_reply(table)


@transaction.atomic
def table_failed(job: Job) -> None:
    table = Table.objects.select_for_update().get(pk=job.subject)
    leases.fail(job)
    if leases.is_last_attempt(job):
        close_table(table, "The site's machines failed at this game. It is no fault of yours.")


def _ask_for_a_reply(table: Table) -> None:
    """Add a job if an uploaded bot is to move. A job that is resting sees the move by itself."""
    if table.status == Status.WAITING:
        add_job(Job.Kind.TABLE, table.pk, queue=Queue.INTERACTIVE, share=share_of(table.user_id))


def _take_on(table: Table, game: HandGame) -> dict[str, object]:
    """Bring a table up to where its game stands, and return the columns that changed."""
    table.status, table.choices, table.changed_at = game.status, game.choices, timezone.now()
    table.record = game.record().pack() if table.status == Status.OVER else b""
    return {name: getattr(table, name) for name in ("status", "choices", "changed_at", "record")}


def _seat_opponents(
    viewer: Viewer, league: League, ids: Sequence[int]
) -> list[tuple[str, str | int]]:
    """From seat 1, each one's name and its entry in `Table.opponents`."""
    if league.by_hand == League.ByHand.OFF:
        raise NotAllowedError("This league's staff have turned playing by hand off.")
    free = league.players - 1
    if not 1 <= len(ids) <= free:
        most = "one opponent" if free == 1 else f"from 1 to {free} opponents"
        raise InvalidError(f"Choose {most} for this league's table.", field="opponent_ids")
    allowed = opponents_for(viewer, league).in_bulk(ids)
    if not allowed.keys() >= set(ids):
        raise InvalidError(
            "Choose among this league's active bots that may be played by hand.",
            field="opponent_ids",
        )
    seats = [_seat(allowed[pk]) for pk in ids] + [(FILLER_BOT, FILLER_BOT)] * (free - len(ids))
    if league.rule_set.partners:
        # The first two are the other side, and the third is the person's partner.
        seats[1], seats[2] = seats[2], seats[1]
    return seats


def _seat(version: Version) -> tuple[str, str | int]:
    bot = version.bot
    return bot.name, bot.name if bot.house else version.pk
