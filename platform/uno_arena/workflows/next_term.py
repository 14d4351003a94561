"""Copying a league or a whole course for next term, with what its staff made and no student's."""

from django.db import transaction
from django.utils import timezone

from arena.rules.reading import make_rules
from uno_arena.accounts.models import User
from uno_arena.bots.house import house_versions
from uno_arena.bots.models import Version
from uno_arena.bots.pieces import Pieces
from uno_arena.bots.uploads import store_version
from uno_arena.classroom.courses import create_course
from uno_arena.classroom.gradebooks import counted_run
from uno_arena.classroom.marks import lines_of, scheme_for
from uno_arena.classroom.models import Course
from uno_arena.entrants.access import enter
from uno_arena.leagues.access import Place, require_teacher
from uno_arena.leagues.models import League, Membership
from uno_arena.leagues.setup import Terms, free_slug
from uno_arena.workflows.leagues import open_league


@transaction.atomic
def copy_course(actor: User, course: Course, *, slug: str, name: str) -> Course:
    """Start a course with the same staff, and a copy of each assignment."""
    require_teacher(actor, course)
    copy = create_course(actor, slug=slug, name=name)
    _copy_staff(course, copy)
    for league in course.assignments:
        _copy(actor, league, free_slug(f"{copy.slug} {league.name}"), league.name, copy)
    return copy


@transaction.atomic
def copy_league(actor: User, league: League, *, slug: str, name: str) -> League:
    """Open a copy outside any course, with the same staff."""
    require_teacher(actor, league)
    copy = _copy(actor, league, slug, name, None)
    _copy_staff(league, copy)
    return copy


def _copy(actor: User, league: League, slug: str, name: str, course: Course | None) -> League:
    """The copy has the terms, scheme, baselines and handouts, but no dates."""
    terms = {field: getattr(league, field) for field in Terms.__annotations__}
    terms |= {"name": name, "opens_at": None, "closes_at": None}
    terms |= {"rules": make_rules(league.rules), "limits": league.sandbox_limits}
    copy = open_league(actor, slug=slug, course=course, **terms)
    for handout in league.handouts.all():
        copy.handouts.create(filename=handout.filename, data=handout.data)
    run, baselines = counted_run(league), dict[Version | None, Version | None]({None: None})
    for line in scheme_for(league).lines or (lines_of(run) if run else ()):
        if line.baseline and line.baseline not in baselines:
            baselines[line.baseline] = _copy_baseline(actor, line.baseline, copy)
        if line.baseline is None or baselines[line.baseline]:
            details = {"title": line.title, "win_percent": line.win_percent, "points": line.points}
            copy.criteria.create(baseline=baselines[line.baseline], **details)
    return copy


def _copy_baseline(actor: User, baseline: Version, league: League) -> Version | None:
    """A staff bot becomes the actor's, and is secret again. One that has been erased is lost."""
    if baseline.bot.house:
        return house_versions(league).get(baseline.bot.name)
    if (bundle := baseline.upload.bundle()) is None:
        return None
    entrant = enter(actor, league)
    bot, new = league.bots.get_or_create(entrant=entrant, name=baseline.bot.name, by_staff=True)
    kept = ("filename", "size", "sha256", "seconds_per_game", "stays_slow")
    version = Version(
        league=league,
        status=Version.Status.ACTIVE if new else Version.Status.RETIRED,
        uploaded_by=actor,
        checked_at=timezone.now(),
        **{name: getattr(baseline, name) for name in kept},
    )
    return store_version(bot, version, Pieces(baseline.upload.data, bundle))


def _copy_staff(place: Place, copy: Place) -> None:
    for member in Membership.objects.filter(cohort=place.cohort_id, role=Membership.Role.STAFF):
        rights = {"role": member.role, "assistant": member.assistant, "sections": member.sections}
        Membership.objects.get_or_create(
            cohort_id=copy.cohort_id, user=member.user, defaults=rights
        )
