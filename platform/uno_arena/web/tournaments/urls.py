from django.urls import path

from uno_arena.web.tournaments import final, pages

_ONE = "tournaments/<int:pk>"

urlpatterns = [
    path("leagues/<slug:slug>/tournaments/", pages.tournament_list, name="tournaments"),
    path("leagues/<slug:slug>/tournaments/new/", pages.new_tournament, name="new-tournament"),
    path("leagues/<slug:slug>/tournaments/grade/", pages.new_grading, name="new-grading"),
    path(f"{_ONE}/", pages.tournament_page, name="tournament"),
    path(f"{_ONE}/cancel/", pages.cancel, name="cancel"),
    path(f"{_ONE}/present/", final.present, name="present"),
    path(f"{_ONE}/hide/", final.set_hidden, {"hidden": True}, name="hide-results"),
    path(f"{_ONE}/publish/", final.set_hidden, {"hidden": False}, name="publish-results"),
    path(f"{_ONE}/guests/", final.set_guest_link, {"shared": True}, name="invite-guests"),
    path(f"{_ONE}/guests/end/", final.set_guest_link, {"shared": False}, name="end-guests"),
    path("finals/<slug:code>/", final.present_to_guest, name="guest-final"),
]
