"""Wakes the workers after any request that may have made work, so that no view has to."""

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from uno_arena.jobs.tasks import advance_leagues, referee_jobs, wake


class WakeAfterWrites(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if request.method not in {"GET", "HEAD", "OPTIONS"} and response.status_code < 400:
            wake(referee_jobs, advance_leagues)
        return response
