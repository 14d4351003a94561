"""The operator's status page, the same figures for Prometheus, and the health check."""

from http import HTTPStatus

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4

from uno_arena.accounts.models import User
from uno_arena.accounts.tokens import user_for_token
from uno_arena.core.errors import RefusalError
from uno_arena.jobs.models import Worker
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.matches.queue import retry_match, retryable
from uno_arena.operations import metrics, status
from uno_arena.operations.status import why_no_work
from uno_arena.web.rendering import render_live
from uno_arena.web.request import HtmxRequest
from uno_arena.web.staff import check_admin
from uno_arena.workflows.lookup import find

VOID_MATCHES_SHOWN = 20


@never_cache
def status_page(request: HtmxRequest) -> HttpResponse:
    check_admin(request, "use the status page")
    failed = retryable().select_related("league").order_by("-pk")
    context = {
        "trouble": why_no_work(),
        "scheduled": Worker.objects.alive().filter(role=Worker.Role.SCHEDULER).exists(),
        "workers": status.workers(),
        "queues": status.queues(),
        "broker_is_reachable": status.broker_is_reachable(),
        "job_queues": status.job_queues(),
        "pace": status.pace(),
        "failed": failed[:VOID_MATCHES_SHOWN],
        "failed_count": failed.count(),
    }
    return render_live(request, "operations/status.html", "operations/figures.html", context)


@require_POST
def retry(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """Queue again one match that its hosts gave up on, or with no `pk` all of them."""
    check_admin(request, "use the status page")
    matches = retryable() if pk is None else [find(Match.objects.all(), pk=pk)]
    retried, refusals = 0, set()
    for match in matches:
        try:
            retry_match(match)
            retried += 1
        except RefusalError as refusal:
            refusals.add(str(refusal))
    if retried:
        messages.success(request, f"Back in the queue: {retried}.")
    for reason in sorted(refusals):
        messages.error(request, reason)
    return redirect("status")


@login_not_required
@require_safe
@never_cache
def metrics_page(request: HttpRequest) -> HttpResponse:
    """Serve Prometheus's figures to the holder of the metrics token, or to an admin."""
    secret = request.headers.get("Authorization", "").removeprefix("Bearer ")
    scraper = settings.METRICS_TOKEN and constant_time_compare(secret, settings.METRICS_TOKEN)
    user = user_for_token(secret) or request.user
    if scraper or (isinstance(user, User) and user.is_admin):
        return HttpResponse(metrics.exposition(), CONTENT_TYPE_PLAIN_0_0_4)
    return HttpResponse(
        "Send `Authorization: Bearer` and the value of UNO_ARENA_METRICS_TOKEN.\n",
        "text/plain",
        status=HTTPStatus.UNAUTHORIZED,
        headers={"WWW-Authenticate": "Bearer"},
    )


@login_not_required
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Answer 200 only if the database is up and has the site's tables."""
    try:
        League.objects.exists()
    except Error:
        return HttpResponse("The database is not ready.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
