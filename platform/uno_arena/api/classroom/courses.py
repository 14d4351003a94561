"""A course, with its one roster and its gradebook."""

from django.http import FileResponse
from ninja import File, Query, Router, Status
from ninja.files import UploadedFile
from pydantic import BaseModel, Field

from uno_arena.api.auth import SignedRequest
from uno_arena.api.classroom import people
from uno_arena.api.classroom.people import SHEET, Layout, RosterRow, SheetFormat
from uno_arena.api.leagues import Course
from uno_arena.api.paging import Page, Paging
from uno_arena.classroom import courses, models
from uno_arena.classroom.gradebook_files import COURSE_LAYOUTS
from uno_arena.classroom.gradebooks import course_gradebook
from uno_arena.core.http import sheet_download
from uno_arena.leagues.access import require_role
from uno_arena.workflows.lookup import find_course

router = Router(tags=["Courses"])


class NewCourse(BaseModel, extra="forbid"):
    slug: str = Field(max_length=40)
    name: str


@router.get("/courses", response=Page[Course])
def list_courses(request: SignedRequest, paging: Query[Paging]) -> Page[Course]:
    """Those that you teach or take."""
    return paging.of_rows(models.Course.objects.visible_to(request.auth).order_by("pk"), Course.of)


@router.post("/courses", response={201: Course})
def create_course(request: SignedRequest, body: NewCourse) -> Status[Course]:
    """Creates a course that you teach. For organisers. Add assignments by `POST /leagues`."""
    course = courses.create_course(request.auth, slug=body.slug, name=body.name)
    return Status(201, Course.of(course))


@router.get("/courses/{course}", response=Course)
def get_course(request: SignedRequest, course: str) -> Course:
    return Course.of(find_course(request.auth, course))


@router.get("/courses/{course}/roster", response=Page[RosterRow])
def get_course_roster(
    request: SignedRequest, course: str, paging: Query[Paging]
) -> Page[RosterRow]:
    """The teams are those of its newest assignment that has teams."""
    return people.list_roster(request, find_course(request.auth, course), paging)


@router.post("/courses/{course}/roster", response={201: Page[RosterRow]})
def add_course_roster(
    request: SignedRequest, course: str, file: File[UploadedFile], sheet: str = ""
) -> Status[Page[RosterRow]]:
    """As for a league. Teams go to the newest assignment that has teams, or else to the next."""
    return people.add_to_roster(request, find_course(request.auth, course), file, sheet)


@router.get("/courses/{course}/gradebook", openapi_extra=SHEET)
def export_course(
    request: SignedRequest, course: str, layout: Layout = "marks", format: SheetFormat = "csv"
) -> FileResponse:
    """A column for each assignment whose grading has begun, in full or for Canvas or Moodle."""
    found = find_course(request.auth, course)
    book = course_gradebook(found, require_role(request.auth, found).sections)
    return sheet_download(COURSE_LAYOUTS[layout](book), f"{found.slug}-{layout}", format)
