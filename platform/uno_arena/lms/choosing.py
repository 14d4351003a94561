"""A teacher adds an assignment from inside their LMS course."""

from typing import cast

from django.db import transaction
from django.db.models import QuerySet
from pylti1p3.deep_link import DeepLink, TDeepLinkData
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem

from uno_arena.accounts.models import User
from uno_arena.classroom.courses import start_course
from uno_arena.classroom.marks import scheme_for
from uno_arena.classroom.models import Course, course_of
from uno_arena.core.errors import InvalidError, NotAllowedError
from uno_arena.core.locks import lock_until_commit
from uno_arena.leagues.models import MAIN_SLUG, League, Membership
from uno_arena.leagues.setup import free_slug
from uno_arena.lms.calls import registration_of
from uno_arena.lms.entry import find_context, note_services, take_account
from uno_arena.lms.gradebook import tag_of
from uno_arena.lms.launches import message_of
from uno_arena.lms.models import Context, Launch, Member
from uno_arena.lms.roster import admit
from uno_arena.workflows.leagues import open_league


def choices(launch: Launch, teacher: User | None) -> QuerySet[League]:
    """The LMS course's assignments. If it has no course yet, any free ones that they teach."""
    message = message_of(launch)
    if not message.choosing or message.role != Member.Role.TEACHER:
        raise NotAllowedError("Only a teacher of the course can add an assignment.")
    if context := find_context(launch):
        return context.course.assignments
    taught = Membership.objects.filter(user=teacher, role=Membership.Role.STAFF, assistant=False)
    free = League.objects.filter(cohort__in=taught.values("cohort"), cohort__course__context=None)
    return free.filter(archived_at=None).exclude(slug=MAIN_SLUG).order_by("pk")


@transaction.atomic
def choose(launch: Launch, league: League | None, new_name: str) -> League:
    """Take this league, or else make one. The first choice also ties the two courses together."""
    message = message_of(launch)
    lock_until_commit(f"choosing at {launch.platform_id}")
    teacher = take_account(launch, None)
    if league and league not in choices(launch, teacher):
        raise InvalidError("That assignment is not on offer now.", field="league")
    context = find_context(launch)
    if not context:
        name = message.context_title[:80].strip() or str(league or new_name)
        course = league and course_of(league)
        course = course or start_course(teacher, free_slug(name, Course), name, first=league)
        context = Context(platform=launch.platform, lms_id=message.context_id, course=course)
        context.save()
    admit(context, message, listed=True)
    note_services(context, message)
    context.ask_soon()
    return league or open_league(
        teacher, slug=free_slug(new_name), course=context.course, name=new_name, public=False
    )


def answer(launch: Launch, league: League, launch_url: str) -> str:
    """The signed message that asks the LMS for a link to a league, and for a gradebook column."""
    message, tag = message_of(launch), tag_of(league)
    column = LineItem().set_label(league.name).set_tag(tag).set_resource_id(tag)
    column.set_score_maximum(float(scheme_for(league).possible) or 100)
    resource = DeepLinkResource().set_title(league.name).set_url(launch_url).set_lineitem(column)
    resource.set_custom_params({"league": league.slug})
    terms = cast(TDeepLinkData, message.choosing)
    link = DeepLink(registration_of(launch.platform), message.deployment, terms)
    return link.get_response_jwt([resource])
