"""Starting a course, from nothing or from a league that is there already."""

from django.db import IntegrityError, transaction

from uno_arena.accounts.models import User
from uno_arena.classroom.models import Course, course_of
from uno_arena.core.errors import ConflictError, NotAllowedError
from uno_arena.core.text import check_fields, storable
from uno_arena.leagues.access import may_create_league, require_teacher
from uno_arena.leagues.models import MAIN_SLUG, League, lock_cohort
from uno_arena.leagues.setup import new_cohort


def create_course(actor: User, *, slug: str, name: str, first: League | None = None) -> Course:
    """Create a course that its creator teaches, or one that has `first` and all its people."""
    if not may_create_league(actor):
        raise NotAllowedError("Only organisers can create a course. Ask an admin to make you one.")
    return start_course(actor, slug, name, first=first)


@transaction.atomic
def start_course(actor: User, slug: str, name: str, *, first: League | None) -> Course:
    """As `create_course`, for a caller who has checked the right to have one."""
    course = Course(slug=slug.lower(), name=storable(name).strip())
    check_fields(course, "cohort")
    if first:
        require_teacher(actor, first)
        lock_cohort(first.cohort_id)
        if first.slug == MAIN_SLUG or course_of(first):
            raise ConflictError("That league is the site's front page, or is in a course already.")
    course.cohort_id = first.cohort_id if first else new_cohort(actor).pk
    try:
        with transaction.atomic():
            course.save(force_insert=True)
    except IntegrityError:
        raise ConflictError(
            f'The address "{course.slug}" is taken. Choose another.', field="slug"
        ) from None
    return course


def rename_course(actor: User, course: Course, name: str) -> None:
    require_teacher(actor, course)
    course.name = storable(name).strip()
    check_fields(course, "cohort")
    course.save(update_fields=["name"])
