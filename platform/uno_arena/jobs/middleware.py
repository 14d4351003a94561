"""Has a league looked at after any request that may have changed it, so that no view has to."""

import contextlib
from contextvars import ContextVar

from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse

from uno_arena.core.http import Handler
from uno_arena.jobs.celery import app
from uno_arena.jobs.dispatcher import send
from uno_arena.jobs.queues import Queue
from uno_arena.leagues.models import league_locked

_MOST_MESSAGES = 10

_changed: ContextVar[set[int]] = ContextVar("changed")


@receiver(league_locked)
def _note_change(pk: int, **_: object) -> None:
    _changed.get(set()).add(pk)


def wake_changed_leagues(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        _changed.set(leagues := set[int]())
        response = get_response(request)
        # Beat looks at every league regularly, so one that is skipped or lost is only late.
        if leagues and response.status_code < 400 and _has_room():
            send("advance_leagues", Queue.HOUSEKEEPING, *leagues)
        return response

    return middleware


def _has_room() -> bool:
    with contextlib.suppress(Exception), app.producer_or_acquire() as producer:
        waiting: int = producer.channel.queue_declare(Queue.HOUSEKEEPING).message_count
        return waiting < _MOST_MESSAGES
    return False
