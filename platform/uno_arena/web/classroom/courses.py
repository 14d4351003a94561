"""A course's own page, and what its teachers do there."""

from copy import copy

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from uno_arena.classroom import courses
from uno_arena.classroom.gradebooks import counted_run
from uno_arena.classroom.marks import mark_of
from uno_arena.classroom.models import Course
from uno_arena.entrants.access import deadline_of, entrant_of
from uno_arena.leagues.access import may_create_league, staff_role
from uno_arena.leagues.models import League
from uno_arena.leagues.setup import free_slug
from uno_arena.web.leagues.league_form import LeagueForm
from uno_arena.web.refusals import refusal_as_message, refusal_in_form
from uno_arena.web.request import signed_in
from uno_arena.web.staff import check_teacher, find_taught_league
from uno_arena.workflows import leagues, next_term
from uno_arena.workflows.lookup import find_course


class CourseForm(forms.Form):
    name = forms.CharField(max_length=80, help_text="Such as Programming 1, autumn 2027.")


def new_course(request: HttpRequest) -> HttpResponse:
    if not may_create_league(request.user):
        raise PermissionDenied("Only organisers can create a course. Ask an admin to make you one.")
    form = CourseForm(request.POST or None)
    if form.is_valid():
        with refusal_in_form(form):
            name = form.cleaned_data["name"]
            made = courses.create_course(
                signed_in(request), slug=free_slug(name, Course), name=name
            )
            return redirect("course", made.slug)
    return render(request, "classroom/new_course.html", {"form": form})


@require_POST
def make_course(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_taught_league(request, slug)
    with refusal_as_message(request):
        address = free_slug(league.slug, Course)
        courses.create_course(signed_in(request), slug=address, name=league.name, first=league)
        return redirect("course", address)
    return redirect("manage", slug)


def course_page(request: HttpRequest, slug: str) -> HttpResponse:
    user, course = signed_in(request), find_course(request.user, slug)
    role, rows = staff_role(user, course), []
    for league in course.assignments:
        run = counted_run(league)
        own = mark_of(run, user) if run and run.released_at and not role else None
        rows.append((league, deadline_of(entrant_of(user, league), league), run, own))
    context = {"course": course, "role": role, "rows": rows, "latest": rows and rows[-1][0]}
    return render(request, "classroom/course.html", context)


def new_assignment(request: HttpRequest, slug: str) -> HttpResponse:
    course = _find_taught_course(request, slug)
    form = LeagueForm(request.POST or None, _like(course.assignments.last()))
    if (with_teams := course.assignments.filter(largest_team__gt=1)).exists():
        form.fields["teams_from"] = forms.ModelChoiceField(
            with_teams, label="Keep the teams of", empty_label="None: form new ones", required=False
        )
    if form.is_valid():
        with refusal_in_form(form):
            given = form.cleaned_data
            league = leagues.open_league(
                signed_in(request),
                slug=given["slug"] or free_slug(given["name"]),
                course=course,
                teams_from=given.get("teams_from"),
                **form.terms(),
            )
            messages.success(request, "The assignment is ready. Now say how it is marked.")
            return redirect("league-gradebook", league.slug)
    return render(request, "leagues/new_league.html", {"form": form, "course": course})


@require_POST
def rename(request: HttpRequest, slug: str) -> HttpResponse:
    course = _find_taught_course(request, slug)
    with refusal_as_message(request):
        courses.rename_course(signed_in(request), course, request.POST.get("name", ""))
    return redirect("course", slug)


@require_POST
def copy_for_next_term(request: HttpRequest, slug: str) -> HttpResponse:
    course, name = _find_taught_course(request, slug), request.POST.get("name", "")
    with refusal_as_message(request):
        address = free_slug(name, Course)
        slug = next_term.copy_course(signed_in(request), course, slug=address, name=name).slug
        messages.success(request, "Here is the copy. Give each assignment its dates.")
    return redirect("course", slug)


@require_POST
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    course = _find_taught_course(request, slug)
    with refusal_as_message(request):
        leagues.delete_course(signed_in(request), course)
        return redirect("leagues")
    return redirect("course", slug)


def _find_taught_course(request: HttpRequest, slug: str) -> Course:
    course = find_course(request.user, slug)
    check_teacher(request, course)
    return course


def _like(earlier: League | None) -> League:
    """An unsaved league, for a form to start from. It has the terms of the assignment before."""
    league = copy(earlier) if earlier else League(public=False)
    league.pk, league.name, league.description, league.time_zone = None, "", "", ""
    league.opens_at = league.closes_at = league.rules_fixed_at = league.sealed_at = None
    return league
