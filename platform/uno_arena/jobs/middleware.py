"""Has the leagues looked at after any request that may have changed one, so no view has to."""

import contextlib

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from uno_arena.jobs.celery import app
from uno_arena.jobs.dispatcher import send
from uno_arena.jobs.queues import Queue

_MOST_MESSAGES = 10


class WakeAfterWrites(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if request.method not in {"GET", "HEAD", "OPTIONS"} and response.status_code < 400:
            # Beat sends the same task regularly, so one that is skipped or lost is only late.
            with contextlib.suppress(Exception), app.producer_or_acquire() as producer:
                waiting = producer.channel.queue_declare(Queue.HOUSEKEEPING).message_count
                if waiting < _MOST_MESSAGES:
                    send("advance_leagues", Queue.HOUSEKEEPING)
        return response
