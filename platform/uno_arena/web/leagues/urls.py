from django.urls import path

from uno_arena.web.leagues import announcements, manage, next_term, pages, staff

_MANAGE = "leagues/<slug:slug>/manage"

urlpatterns = [
    path("", pages.home, name="home"),
    path("leagues/", pages.league_list, name="leagues"),
    path("leagues/<slug:slug>/rules/", pages.rules, name="league-rules"),
    path("organise/", manage.new_league, name="new-league"),
    path(f"{_MANAGE}/", manage.manage, name="manage"),
    path(f"{_MANAGE}/settings/", manage.edit_league, name="settings"),
    path(f"{_MANAGE}/close/", manage.close_now, name="close"),
    path(f"{_MANAGE}/invite/", manage.renew_invite, name="renew-invite"),
    path(f"{_MANAGE}/house-bots/", manage.switch_house, name="switch-house-bots"),
    path(f"{_MANAGE}/staff/", staff.staff, name="staff"),
    path(f"{_MANAGE}/staff/<int:pk>/remove/", staff.remove_staff, name="remove-staff"),
    path(f"{_MANAGE}/announcements/", announcements.announcements, name="announcements"),
    path(
        f"{_MANAGE}/announcements/<int:pk>/remove/",
        announcements.remove,
        name="remove-announcement",
    ),
    path(f"{_MANAGE}/next-term/", next_term.next_term, name="next-term"),
    path(f"{_MANAGE}/archive/", next_term.archive, name="archive"),
    path(f"{_MANAGE}/delete/", next_term.delete, name="delete-league"),
]
