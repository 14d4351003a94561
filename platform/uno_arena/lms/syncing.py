"""When the site calls an LMS: soon after a change, again after a failure, and now and then."""

import logging
from contextlib import closing
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from uno_arena.accounts.models import User
from uno_arena.leagues.access import require_teacher
from uno_arena.leagues.models import League
from uno_arena.lms.calls import CallError, Connector
from uno_arena.lms.gradebook import send_marks
from uno_arena.lms.models import Context
from uno_arena.lms.roster import follow_roster

EVERY, AFTER_A_FAILURE = timedelta(hours=1), timedelta(minutes=1)

log = logging.getLogger(__name__)


def due_contexts() -> QuerySet[Context]:
    """Those that have waited longest come first. A course that is all archived is left alone."""
    live = League.objects.filter(archived_at=None).values("cohort")
    return Context.objects.filter(due_at__lte=timezone.now(), course__in=live).order_by("due_at")


def sync(context: Context) -> None:
    """Read the roster if that is due, and send marks. A failure of one doesn't stop the other."""
    began, this = timezone.now(), Context.objects.filter(pk=context.pk)
    # Set first, so that a crash is followed by another try, and a change meanwhile is not missed.
    this.update(due_at=began + AFTER_A_FAILURE)
    has_more, problems = False, {"roster_problem": "", "marks_problem": ""}
    with closing(Connector(context.platform)) as connector:
        read_at = context.roster_read_at
        if context.members_url and (not read_at or read_at <= began - EVERY):
            try:
                follow_roster(context, connector)
                this.update(roster_read_at=(read_at := began))
            except CallError as error:
                problems["roster_problem"] = str(error)
        try:
            has_more = send_marks(context, connector)
        except CallError as error:
            problems["marks_problem"] = str(error)
    this.update(**problems)
    if any(problems.values()):
        log.warning("LMS call failed", extra={"course": context.course.slug, **problems})
    if has_more:
        context.ask_soon()
    elif not any(problems.values()):
        due_at = (read_at or began) + EVERY
        this.filter(due_at=began + AFTER_A_FAILURE).update(due_at=due_at)


@transaction.atomic
def sync_now(actor: User, context: Context, *, resend: bool = False) -> None:
    """Have the roster read and refused marks offered again, or with `resend` all of the marks."""
    require_teacher(actor, context.course)
    Context.objects.filter(pk=context.pk).update(due_at=timezone.now(), roster_read_at=None)
    for column in context.columns.all():
        again = column.deliveries.all() if resend else column.deliveries.exclude(refusal="")
        again.update(score={})
