"""The addresses of the organiser's pages."""

from django.urls import path

from uno_arena.web.organise import (
    announcements,
    downloads,
    flags,
    leagues,
    marks,
    next_term,
    people,
    roster,
    rulings,
    students,
    tournaments,
)

app_name = "organise"

_MANAGE = "leagues/<slug:slug>/manage"
_TOURNAMENTS = "leagues/<slug:slug>/tournaments"
_RUN = "tournaments/<int:pk>"
_STUDENT = f"{_MANAGE}/entrants/<int:pk>"
_CSV, _XLSX = {"ending": "csv"}, {"ending": "xlsx"}

urlpatterns = [
    path("organise/", leagues.new_league, name="new-league"),
    path(f"{_MANAGE}/", leagues.manage, name="manage"),
    path(f"{_MANAGE}/settings/", leagues.edit_league, name="settings"),
    path(f"{_MANAGE}/close/", leagues.close_now, name="close"),
    path(f"{_MANAGE}/invite/", leagues.renew_invite, name="renew-invite"),
    path(f"{_MANAGE}/entrants/", people.entrants, name="entrants"),
    path(f"{_MANAGE}/entrants/<int:pk>/deadline/", people.extend, name="extend"),
    path(f"{_MANAGE}/reinstate/<int:pk>/", rulings.reinstate_entrant, name="reinstate-entrant"),
    path(f"{_STUDENT}/", students.student, name="student"),
    path(f"{_STUDENT}/team/", students.set_team, name="set-team"),
    path(f"{_STUDENT}/roster/", students.link_row, name="link-row"),
    path(f"{_STUDENT}/reset/", students.reset_password, name="student-reset"),
    path(f"{_STUDENT}/remove/", students.remove, name="remove-student"),
    path(f"{_STUDENT}/return/", students.bring_back, name="return-student"),
    path(f"{_STUDENT}/erase/", students.erase, name="erase-student"),
    path(f"{_MANAGE}/roster/new/", students.edit_row, name="add-row"),
    path(f"{_MANAGE}/roster/<int:pk>/", students.edit_row, name="edit-row"),
    path(f"{_MANAGE}/announcements/", announcements.announcements, name="announcements"),
    path(
        f"{_MANAGE}/announcements/<int:pk>/remove/",
        announcements.remove,
        name="remove-announcement",
    ),
    path(f"{_MANAGE}/next-term/", next_term.next_term, name="next-term"),
    path(f"{_MANAGE}/archive/", next_term.archive, name="archive"),
    path(f"{_MANAGE}/delete/", next_term.delete, name="delete-league"),
    path(f"{_MANAGE}/roster/", roster.add_roster, name="roster"),
    path(f"{_MANAGE}/roster/<int:pk>/remove/", people.remove_person, name="remove-person"),
    path(f"{_MANAGE}/staff/", people.staff, name="staff"),
    path(f"{_MANAGE}/staff/<int:pk>/remove/", people.remove_staff, name="remove-staff"),
    path(f"{_MANAGE}/rebuild/", rulings.rebuild, name="rebuild"),
    path(f"{_MANAGE}/invites.csv", downloads.invites, name="invites-csv"),
    path(f"{_MANAGE}/results.csv", downloads.ladder_results, _CSV, name="ladder-csv"),
    path(f"{_MANAGE}/results.xlsx", downloads.ladder_results, _XLSX, name="ladder-xlsx"),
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
    path(f"{_RUN}/results.csv", downloads.tournament_results, _CSV, name="tournament-csv"),
    path(f"{_RUN}/results.xlsx", downloads.tournament_results, _XLSX, name="tournament-xlsx"),
    path(f"{_RUN}/marks/", marks.marks_table, name="marks"),
    path(f"{_RUN}/marks/scheme/", marks.scheme, name="scheme"),
    path(f"{_RUN}/marks/<int:user_id>/", marks.adjust, name="adjust"),
    path(f"{_RUN}/marks/history/", marks.history, name="mark-history"),
    path(f"{_RUN}/marks/regrade/", marks.regrade, name="regrade"),
    path(f"{_RUN}/marks/more-games/", marks.play_more, name="play-more"),
    path(f"{_RUN}/marks/release/", marks.release, name="release"),
    path(f"{_RUN}/marks/<slug:layout>.<slug:ending>", downloads.gradebook, name="gradebook"),
    path(
        "tournaments/<int:pk>/sources.zip", downloads.tournament_sources, name="tournament-sources"
    ),
]
