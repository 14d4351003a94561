"""The files that the staff take away."""

import tempfile
from functools import partial

from django.http import FileResponse, Http404, HttpRequest

from uno_arena.classroom.exports import invite_rows, ladder_rows, tournament_rows, write_sources
from uno_arena.classroom.gradebook_files import COURSE_LAYOUTS, RUN_LAYOUTS
from uno_arena.classroom.gradebooks import course_gradebook, gradebook_of
from uno_arena.core.http import SHEET_TYPES, sheet_download
from uno_arena.leagues.models import League
from uno_arena.tournaments.models import Tournament
from uno_arena.web.request import public_url, signed_in
from uno_arena.web.staff import (
    check_staff,
    find_own_league,
    find_own_tournament,
    find_taught_league,
)
from uno_arena.workflows.lookup import find_course, find_run_to_mark


def invites(request: HttpRequest, slug: str) -> FileResponse:
    league, url_for = find_taught_league(request, slug), partial(public_url, request, "invite")
    return sheet_download(
        invite_rows(signed_in(request), league, url_for), f"{slug}-invites", "csv"
    )


def ladder_results(request: HttpRequest, slug: str, ending: str) -> FileResponse:
    rows = ladder_rows(signed_in(request), find_own_league(request, slug))
    return sheet_download(rows, f"{slug}-ladder", ending)


def tournament_results(request: HttpRequest, pk: int, ending: str) -> FileResponse:
    tournament = find_own_tournament(request, pk)
    rows = tournament_rows(signed_in(request), tournament)
    return sheet_download(rows, _file_stem(tournament), ending)


def gradebook(request: HttpRequest, pk: int, layout: str, ending: str) -> FileResponse:
    run, sections = find_run_to_mark(request.user, pk)
    if layout not in RUN_LAYOUTS or ending not in SHEET_TYPES:
        raise Http404
    rows = RUN_LAYOUTS[layout](gradebook_of(run, sections))
    return sheet_download(rows, f"{_file_stem(run)}-{layout}", ending)


def course_file(request: HttpRequest, slug: str, layout: str, ending: str) -> FileResponse:
    course = find_course(request.user, slug)
    sections = check_staff(request, course).sections
    if layout not in COURSE_LAYOUTS or ending not in SHEET_TYPES:
        raise Http404
    rows = COURSE_LAYOUTS[layout](course_gradebook(course, sections))
    return sheet_download(rows, f"{slug}-{layout}", ending)


def final_sources(request: HttpRequest, slug: str) -> FileResponse:
    return _sources_zip(request, find_own_league(request, slug), None, slug)


def tournament_sources(request: HttpRequest, pk: int) -> FileResponse:
    tournament = find_own_tournament(request, pk)
    return _sources_zip(request, tournament.league, tournament, _file_stem(tournament))


def _file_stem(tournament: Tournament) -> str:
    return f"{tournament.league.slug}-{tournament.format}-{tournament.pk}"


def _sources_zip(
    request: HttpRequest, league: League, tournament: Tournament | None, name: str
) -> FileResponse:
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    write_sources(signed_in(request), league, file, tournament)
    file.seek(0)
    return FileResponse(
        file, as_attachment=True, filename=f"{name}-sources.zip", content_type="application/zip"
    )
