"""Keeping a course's people as its LMS has them."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from pylti1p3.names_roles import NamesRolesProvisioningService

from uno_arena.accounts.identities import accounts_at, find_account
from uno_arena.accounts.models import User
from uno_arena.classroom.models import RosterEntry, roster_of
from uno_arena.classroom.roster import MAX_ROSTER, Person
from uno_arena.classroom.teams import form_planned_teams
from uno_arena.leagues.members import is_last_teacher
from uno_arena.leagues.models import Membership, lock_cohort
from uno_arena.lms.calls import CallError, Connector, calling
from uno_arena.lms.messages import Someone
from uno_arena.lms.models import Context, Member
from uno_arena.workflows.accounts import take_out

_MOST_PAGES = 500


def follow_roster(context: Context, connector: Connector) -> None:
    """Read the whole list before any change, so that part of one drops nobody."""
    began = timezone.now()
    people = {each.subject: each for each in _read_roster(context, connector) if each.role}
    members = {each.subject: each for each in context.members.select_related("row")}
    for subject, person in people.items():
        member = members.get(subject)
        if not member or member.listed_as != person.role or _news_for(member.row, person.details):
            admit(context, person, listed=True)
    accounts = accounts_at(context.platform.issuer, members.keys() - people.keys())
    for subject, member in members.items():
        if member.role and subject not in people:
            _drop(member, accounts.get(subject), listed_at=began)


@transaction.atomic
def admit(context: Context, person: Someone, *, listed: bool) -> None:
    """Give someone their place in the course: a row for a student, and a role for an account.

    `listed` says that their role is the one in the whole LMS course, and not in one activity.
    """
    leagues = lock_cohort(context.course_id)
    user = find_account(context.platform.issuer, person.subject)
    member = context.members.get_or_create(subject=person.subject)[0]
    role = _role_of(member, str(person.role), listed=listed)
    if role == Member.Role.STUDENT or member.row:
        member.row = _claimed_row(context, person, user)
    is_theirs = role != Member.Role.STUDENT or (member.row and member.row.user == user)
    # Only a change in the LMS is passed on, so a teacher here can still make someone an assistant.
    if user and is_theirs and (member.role != role or not _membership(context, user)):
        _give_role(context, user, role)
    if listed:
        member.listed_as = str(person.role)
    elif role not in (member.role, Member.Role.STUDENT):
        Context.objects.filter(pk=context.pk).update(roster_read_at=None)  # It may say otherwise.
    member.role, member.seen_at = role, timezone.now()
    member.save()
    for league in leagues if user else ():
        form_planned_teams(league)


def find_row(context: Context, person: Someone) -> RosterEntry | None:
    """A student's row: the one that they were given, or else an imported one that fits them."""
    rows = roster_of(context.course).filter(user__deleted_at=None)
    if given := rows.filter(lms_member__subject=person.subject).first():
        return given
    rows = rows.filter(lms_member=None)
    if person.student_id:
        rows = rows.filter(Q(student_id="") | Q(student_id__iexact=person.student_id))
    fitting = (rows.filter(**{f"{key}__iexact": text}) for key, text in person.details.identifiers)
    return next((row for each in fitting for row in each[:1]), None)


def _read_roster(context: Context, connector: Connector) -> list[Someone]:
    service, url = NamesRolesProvisioningService(connector, {}), context.members_url
    people: list[Someone] = []
    for _ in range(_MOST_PAGES):
        with calling():
            page = service.get_nrps_data(url)
            people += map(Someone.model_validate, page["body"]["members"])
        if not (url := page["next_page_url"]):
            break
    if url or len(people) > MAX_ROSTER:
        raise CallError(f"A roster holds at most {MAX_ROSTER:,} people, on {_MOST_PAGES} pages.")
    if not people:
        raise CallError("The LMS listed nobody, not even a teacher.")
    return people


def _role_of(member: Member, said: str, *, listed: bool) -> str:
    """Moodle's non-editing teacher is an instructor in a launch, and a learner on its roster."""
    if listed:
        was_staff = member.role in (Member.Role.TEACHER, Member.Role.ASSISTANT)
        assists = said == Member.Role.STUDENT and was_staff and member.listed_as in ("", said)
    else:
        assists = said == Member.Role.TEACHER and member.listed_as == Member.Role.STUDENT
    return Member.Role.ASSISTANT if assists else said


def _claimed_row(context: Context, person: Someone, user: User | None) -> RosterEntry:
    row = find_row(context, person)
    own = roster_of(context.course).filter(user=user).first() if user else None
    if own and own != row:
        Member.objects.filter(row=own).update(row=None)
        if row and not row.user_id:  # It stood in for them until their account was known.
            Member.objects.filter(row=row).update(row=None)
            row.delete()
    row = own or row or RosterEntry(cohort_id=context.course_id)
    # Another account's row stays as it is, until that account has signed in.
    if row.user in (None, user):
        row.user = user
        for name, text in _news_for(row, person.details).items():
            setattr(row, name, text)
        row.save()
    return row


def _news_for(row: RosterEntry | None, details: Person) -> dict[str, str]:
    """The details that a row lacks. What staff have imported or typed is left alone."""
    given = details._asdict().items()
    return {name: text for name, text in given if row and text and not getattr(row, name)}


def _membership(context: Context, user: User) -> Membership | None:
    return user.memberships.filter(cohort=context.course_id).first()


def _give_role(context: Context, user: User, role: str) -> None:
    if role != Member.Role.TEACHER and is_last_teacher(user, context.course):
        return
    is_student = role == Member.Role.STUDENT
    rights: dict[str, object] = {
        "role": Membership.Role.ENTRANT if is_student else Membership.Role.STAFF,
        "assistant": role == Member.Role.ASSISTANT,
    }
    if not rights["assistant"]:
        rights["sections"] = []
    user.memberships.update_or_create(cohort_id=context.course_id, defaults=rights)


@transaction.atomic
def _drop(member: Member, user: User | None, *, listed_at: datetime) -> None:
    course = member.context.course
    lock_cohort(course.pk)
    if user and is_last_teacher(user, course):
        return
    # Someone who has launched since the list was made has joined too late to be on it.
    if Member.objects.filter(pk=member.pk, seen_at__lt=listed_at).update(role="", listed_as=""):
        if user:
            take_out(course, user)
        roster_of(course).filter(pk=member.row_id or 0, user=None).delete()
