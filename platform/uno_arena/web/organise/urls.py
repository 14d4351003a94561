"""The addresses of the organiser's pages."""

from django.urls import path

from uno_arena.web.organise import downloads, flags, leagues, people, rulings, tournaments

app_name = "organise"

_MANAGE = "leagues/<slug:slug>/manage"
_TOURNAMENTS = "leagues/<slug:slug>/tournaments"

urlpatterns = [
    path("organise/", leagues.new_league, name="new-league"),
    path(f"{_MANAGE}/", leagues.manage, name="manage"),
    path(f"{_MANAGE}/settings/", leagues.edit_league, name="settings"),
    path(f"{_MANAGE}/close/", leagues.close_now, name="close"),
    path(f"{_MANAGE}/invite/", leagues.renew_invite, name="renew-invite"),
    path(f"{_MANAGE}/entrants/", people.entrants, name="entrants"),
    path(f"{_MANAGE}/entrants/<int:pk>/deadline/", people.extend, name="extend"),
    path(
        f"{_MANAGE}/entrants/<int:pk>/reinstate/",
        rulings.reinstate_entrant,
        name="reinstate-entrant",
    ),
    path(f"{_MANAGE}/roster/", people.add_roster, name="roster"),
    path(f"{_MANAGE}/roster/<int:pk>/remove/", people.remove_person, name="remove-person"),
    path(f"{_MANAGE}/staff/", people.staff, name="staff"),
    path(f"{_MANAGE}/staff/<int:pk>/remove/", people.remove_staff, name="remove-staff"),
    path(f"{_MANAGE}/rebuild/", rulings.rebuild, name="rebuild"),
    path(f"{_MANAGE}/invites.csv", downloads.invites, name="invites-csv"),
    path(f"{_MANAGE}/results.csv", downloads.ladder_results, name="ladder-csv"),
    path(f"{_MANAGE}/sources.zip", downloads.final_sources, name="sources"),
    path(f"{_MANAGE}/flags/", flags.flag_list, name="flags"),
    path("flags/<int:pk>/", flags.flag_page, name="flag"),
    path("flags/<int:pk>/dismiss/", flags.dismiss, name="dismiss-flag"),
    path("flags/<int:pk>/reopen/", flags.reopen, name="reopen-flag"),
    path("matches/<int:pk>/void/", rulings.void, name="void"),
    path("bots/<int:pk>/disqualify/", rulings.disqualify, name="disqualify"),
    path("bots/<int:pk>/reinstate/", rulings.reinstate, name="reinstate"),
    path(f"{_TOURNAMENTS}/", tournaments.tournament_list, name="tournaments"),
    path(f"{_TOURNAMENTS}/new/", tournaments.new_tournament, name="new-tournament"),
    path(f"{_TOURNAMENTS}/grade/", tournaments.new_grading, name="new-grading"),
    path("tournaments/<int:pk>/", tournaments.tournament_page, name="tournament"),
    path("tournaments/<int:pk>/cancel/", tournaments.cancel, name="cancel"),
    path("tournaments/<int:pk>/results.csv", downloads.tournament_results, name="tournament-csv"),
    path(
        "tournaments/<int:pk>/sources.zip", downloads.tournament_sources, name="tournament-sources"
    ),
]
