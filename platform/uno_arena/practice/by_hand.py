"""A game by hand, from its start to its end. It changes no rating."""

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
from uno_arena.bots.house import is_installed
from uno_arena.bots.models import Version
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError
from uno_arena.core.rate_limits import metered, spend, spend_as_visitor
from uno_arena.core.text import storable
from uno_arena.jobs import leases
from uno_arena.jobs.dispatcher import add_job, cancel_jobs
from uno_arena.jobs.models import Job, share_of
from uno_arena.jobs.queues import Queue
from uno_arena.leagues.models import League
from uno_arena.matches.seating import FILLER_BOT
from uno_arena.practice.live_game import LiveGame
from uno_arena.practice.models import PracticeGame
from uno_arena.practice.opponents import opponents_for
from uno_arena.practice.storing import store_match

Status = PracticeGame.Status

MOST_OPEN = 3
"""For one person, against uploaded bots. The others cost nothing while they wait."""
IDLE_LIMIT = timedelta(minutes=30)
LEFT = "You left the game."


def games_of_person(viewer: Viewer, guest: str = "") -> QuerySet[PracticeGame]:
    """Those of an account, and those opened as a visitor under this key."""
    games = PracticeGame.objects.filter(league__in=League.objects.visible_to(viewer))
    own = games.filter(user=viewer) if isinstance(viewer, User) else games.none()
    return own | games.filter(guest=guest) if guest else own


def start_game(
    viewer: Viewer,
    league: League,
    opponent_ids: Sequence[int],
    *,
    visitor: str,
    guest: str = "",
    one_round: bool = False,
) -> PracticeGame:
    """Seat a person against these versions, with the usual filler in any seats left."""
    seats = _seat_opponents(viewer, league, opponent_ids)
    user = viewer if isinstance(viewer, User) else None
    rules = replace(league.rule_set, rounds=1) if one_round else league.rule_set
    practice = PracticeGame(
        league=league,
        user=user,
        guest="" if user else guest,
        seed=new_seed(),
        rules=write_rules(rules),
        names=[user.username if user else "Guest", *(name for name, _ in seats)],
        opponents=[bot for _, bot in seats],
    )
    with metered(visitor):  # The bots think first, since a transaction on SQLite stops all writers.
        game = LiveGame(practice)
        game.play_bots()
    with transaction.atomic():
        spend_as_visitor("games by hand", visitor, settings.TABLES_PER_HOUR)
        if user and practice.uploaded:
            spend("challenges", user.pk, settings.CHALLENGES_PER_HOUR)
            still_open = PracticeGame.objects.filter(user=user).exclude(status=Status.OVER)
            if sum(bool(each.uploaded) for each in still_open) >= MOST_OPEN:
                raise ConflictError(
                    f"You have {MOST_OPEN} games open against entrants' bots. Finish or leave one."
                )
        practice.save()
        _store(practice, game)
        _ask_for_a_reply(practice)
    return practice


def make_move(practice: PracticeGame, move: str, turn: int | None = None) -> None:
    """Make the person's move, and the house bots' replies. `turn` guards against a second click."""
    if practice.status == Status.OVER:
        raise ConflictError("This game is over.")
    stale = ConflictError("The game has moved on, or it is not your turn. Look at the table again.")
    if practice.status == Status.WAITING or turn not in (None, practice.turn):
        raise stale
    game = LiveGame(practice)
    try:
        game.move(move)
    except IllegalMoveError as error:
        raise InvalidError(storable(str(error)), field="move") from None
    game.play_bots()
    unchanged = PracticeGame.objects.filter(status=Status.YOUR_TURN, turn=practice.turn)
    with transaction.atomic():
        if not unchanged.filter(pk=practice.pk).update(turn=practice.turn + 1):
            raise stale
        _store(practice, game)
        _ask_for_a_reply(practice)
    practice.turn += 1


def end_game(practice: PracticeGame, why: str) -> None:
    """End a game early. Its finished rounds can still be watched and reviewed."""
    still_open = PracticeGame.objects.filter(pk=practice.pk).exclude(status=Status.OVER)
    part = None if practice.status == Status.OVER else LiveGame(practice).finished_part()
    with transaction.atomic():
        if still_open.update(status=Status.OVER, message=why, changed_at=timezone.now()) and part:
            PracticeGame.objects.filter(pk=practice.pk).update(match=store_match(practice, part))
        cancel_jobs(Job.Kind.REPLY, [practice.pk])
    practice.refresh_from_db()


def end_idle_games() -> None:
    still_open = PracticeGame.objects.filter(status__in=[Status.WAITING, Status.YOUR_TURN])
    for practice in still_open.filter(changed_at__lt=timezone.now() - IDLE_LIMIT):
        end_game(practice, f"Nobody moved for {IDLE_LIMIT.seconds // 60} minutes.")


# The worker's side


@transaction.atomic
def store_reply(job: Job, practice: PracticeGame, game: LiveGame) -> None:
    """Store the bots' moves. The job then rests, and keeps their sandboxes for the next reply."""
    _store(practice, game)
    job.state, job.attempts = Job.State.RESTING, 0
    leases.renew(job, state=job.state, attempts=job.attempts)


@transaction.atomic
def let_go(job: Job) -> None:
    """End a job. If the person has moved meanwhile, the reply gets a new one."""
    practice = PracticeGame.objects.select_for_update().get(pk=job.subject)
    leases.finish(job)
    _ask_for_a_reply(practice)


@transaction.atomic
def game_failed(job: Job) -> None:
    practice = PracticeGame.objects.select_for_update().get(pk=job.subject)
    leases.fail(job)
    if leases.is_last_attempt(job):
        end_game(practice, "The site's machines failed at this game. It is no fault of yours.")


def _ask_for_a_reply(practice: PracticeGame) -> None:
    """Add a job if an uploaded bot is to move. A job that is resting sees the move by itself."""
    if practice.status == Status.WAITING:
        share, needs = share_of(practice.user_id), practice.league.needs
        add_job(Job.Kind.REPLY, practice.pk, queue=Queue.INTERACTIVE, share=share, needs=needs)


def _store(practice: PracticeGame, game: LiveGame) -> None:
    """Bring a row up to where its game stands. The caller is in a transaction."""
    practice.status, practice.choices = game.status, game.choices
    practice.changed_at = timezone.now()
    if practice.status == Status.OVER:
        practice.match = store_match(practice, game.record())
    practice.save(update_fields=["status", "choices", "changed_at", "match"])


def _seat_opponents(
    viewer: Viewer, league: League, ids: Sequence[int]
) -> list[tuple[str, str | int]]:
    """From seat 1, each one's name and its entry in `PracticeGame.opponents`."""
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
    return bot.name, bot.name if is_installed(version) else version.pk
