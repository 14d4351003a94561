"""Find the row that an address names, for the pages and the API alike.

Each model's `visible_to` says who may see it. A hidden row answers exactly like a missing one.
"""

from typing import TypeVar

from django.db.models import Model, QuerySet
from django.http import Http404

from uno_arena.accounts.models import User, Viewer
from uno_arena.bots.models import Bot, Version
from uno_arena.classroom.marks import MarkRow, mark_of
from uno_arena.classroom.models import Course
from uno_arena.core.text import storable
from uno_arena.leagues.access import marked_by, staff_role
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.matches.profile import seats_with_bots
from uno_arena.matches.records import check_may_study
from uno_arena.tournaments.models import Tournament
from uno_arena.tournaments.showing import require_results
from uno_arena.tournaments.standings import Standings, standings_of

Row = TypeVar("Row", bound=Model)


def find(rows: QuerySet[Row], **lookup: object) -> Row:
    if row := rows.filter(**lookup).first():
        return row
    raise Http404(f"There is no such {rows.model._meta.verbose_name}.")


def find_league(viewer: Viewer, slug: str) -> League:
    return find(League.objects.visible_to(viewer), slug=storable(slug))


def find_course(viewer: Viewer, slug: str) -> Course:
    return find(Course.objects.visible_to(viewer), slug=storable(slug))


def find_bot(viewer: Viewer, pk: int) -> Bot:
    return find(Bot.objects.visible_to(viewer).select_related("league", "entrant__contact"), pk=pk)


def find_version(viewer: Viewer, pk: int) -> Version:
    return find(
        Version.objects.visible_to(viewer).select_related("league", "bot__entrant__contact"), pk=pk
    )


def find_upload(viewer: Viewer, pk: int) -> Version:
    """As `find_version`, but also what the viewer uploaded to a league that they have left."""
    own = Version.objects.filter(uploaded_by=viewer.pk or 0, pk=pk)
    return own.select_related("league", "bot__entrant__contact").first() or find_version(viewer, pk)


def find_match(viewer: Viewer, pk: int) -> Match:
    matches = Match.objects.visible_to(viewer).select_related("league")
    return find(matches.prefetch_related(seats_with_bots()), pk=pk)


def find_match_to_study(viewer: Viewer, pk: int) -> Match:
    """A match whose log, replays and reviews the viewer may read, or else a refusal."""
    match = find_match(viewer, pk)
    check_may_study(viewer, match)
    return match


def find_tournament(viewer: Viewer, pk: int) -> Tournament:
    return find(Tournament.objects.visible_to(viewer).select_related("league"), pk=pk)


def find_standings(viewer: Viewer, pk: int) -> Standings:
    """A tournament's results, or a refusal while they are hidden from this viewer."""
    tournament = find_tournament(viewer, pk)
    require_results(viewer, tournament)
    return standings_of(tournament)


def find_run_to_mark(viewer: Viewer, pk: int) -> tuple[Tournament, list[str]]:
    """A grading run where the viewer is staff, and the sections that they are kept to, if any."""
    runs = Tournament.objects.filter(format=Tournament.Kind.GRADING).select_related("league")
    run = find(runs, pk=pk)
    if role := staff_role(viewer, run.league):
        return run, role.sections
    raise Http404("There is no such tournament.")


def find_mark_of(viewer: Viewer, run: Tournament, **student: object) -> tuple[User, MarkRow]:
    """A student whom the viewer marks, and their mark."""
    user = marked_by(viewer, run.league).filter(**student).first()
    if user and (row := mark_of(run, user)):
        return user, row
    raise Http404("There is no such student.")


def find_own_mark(user: User, pk: int) -> tuple[Tournament, MarkRow]:
    """A released run, and the user's mark in it. It stays theirs to read if they are dropped."""
    run = (
        Tournament.objects.exclude(released_at=None).select_related("league").filter(pk=pk).first()
    )
    if run and (row := mark_of(run, user)):
        return run, row
    raise Http404("There is no such tournament.")
