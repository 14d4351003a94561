"""The files that the staff take away."""

import io
import tempfile
from functools import partial
from typing import IO

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest

from uno_arena.leagues.models import League
from uno_arena.tournaments.models import Tournament
from uno_arena.web.organise.access import find_own_league, find_own_tournament
from uno_arena.web.request import public_url, signed_in
from uno_arena.workflows.exports import invites_csv, ladder_csv, tournament_csv, write_sources


@login_required
def invites(request: HttpRequest, slug: str) -> FileResponse:
    league, url_for = find_own_league(request, slug), partial(public_url, request, "invite")
    return _csv_file(invites_csv(signed_in(request), league, url_for), f"{slug}-invites")


@login_required
def ladder_results(request: HttpRequest, slug: str) -> FileResponse:
    return _csv_file(
        ladder_csv(signed_in(request), find_own_league(request, slug)), f"{slug}-ladder"
    )


@login_required
def tournament_results(request: HttpRequest, pk: int) -> FileResponse:
    tournament = find_own_tournament(request, pk)
    return _csv_file(tournament_csv(signed_in(request), tournament), _file_stem(tournament))


@login_required
def final_sources(request: HttpRequest, slug: str) -> FileResponse:
    return _sources_zip(request, find_own_league(request, slug), None, slug)


@login_required
def tournament_sources(request: HttpRequest, pk: int) -> FileResponse:
    tournament = find_own_tournament(request, pk)
    return _sources_zip(request, tournament.league, tournament, _file_stem(tournament))


def _file_stem(tournament: Tournament) -> str:
    return f"{tournament.league.slug}-{tournament.format}-{tournament.pk}"


def _csv_file(data: bytes, name: str) -> FileResponse:
    return _attachment(io.BytesIO(data), f"{name}.csv", "text/csv; charset=utf-8")


def _sources_zip(
    request: HttpRequest, league: League, tournament: Tournament | None, name: str
) -> FileResponse:
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    write_sources(signed_in(request), league, file, tournament)
    file.seek(0)
    return _attachment(file, f"{name}-sources.zip", "application/zip")


def _attachment(file: IO[bytes], filename: str, content_type: str) -> FileResponse:
    return FileResponse(file, as_attachment=True, filename=filename, content_type=content_type)
