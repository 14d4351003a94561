"""What is done with a league when its term is over: copy it, archive it, or delete it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from uno_arena.core.errors import InvalidError
from uno_arena.leagues.setup import free_slug
from uno_arena.web.refusals import refusal_as_message, refusal_in_form
from uno_arena.web.request import signed_in
from uno_arena.web.staff import find_taught_league, manage_context
from uno_arena.workflows.leagues import delete_league, set_archived
from uno_arena.workflows.next_term import copy_league


class CopyForm(forms.Form):
    name = forms.CharField(label="The copy's name", max_length=80)
    slug = forms.SlugField(
        label="Address", max_length=40, required=False, help_text="Empty: made from the name."
    )


def next_term(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_taught_league(request, slug)
    form = CopyForm(request.POST or None)
    if form.is_valid():
        with refusal_in_form(form):
            name = form.cleaned_data["name"]
            address = form.cleaned_data["slug"] or free_slug(name)
            copy = copy_league(signed_in(request), league, slug=address, name=name)
            messages.success(request, "Here is the copy. Give it its dates, then add a roster.")
            return redirect("settings", copy.slug)
    context = manage_context(request, league, "next-term") | {"form": form}
    return render(request, "leagues/next_term.html", context)


@require_POST
def archive(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_taught_league(request, slug)
    with refusal_as_message(request):
        set_archived(signed_in(request), league, archived="restore" not in request.POST)
    return redirect("next-term", slug)


@require_POST
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_taught_league(request, slug)
    with refusal_as_message(request):
        if request.POST.get("address", "").strip() != league.slug:
            raise InvalidError(f'Nothing was deleted. To confirm, type "{league.slug}".')
        delete_league(signed_in(request), league)
        messages.success(request, f"{league.name} is deleted.")
        return redirect("leagues")
    return redirect("next-term", slug)
