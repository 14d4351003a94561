from django.urls import path

from uno_arena.web.classroom import downloads, marks, own_mark, people, roster, students

_MANAGE = "leagues/<slug:slug>/manage"
_STUDENT = f"{_MANAGE}/entrants/<int:pk>"
_RUN = "tournaments/<int:pk>"
_CSV, _XLSX = {"ending": "csv"}, {"ending": "xlsx"}

urlpatterns = [
    path(f"{_MANAGE}/entrants/", people.entrants, name="entrants"),
    path(f"{_STUDENT}/", students.student, name="student"),
    path(f"{_STUDENT}/deadline/", people.extend, name="extend"),
    path(f"{_STUDENT}/team/", students.set_team, name="set-team"),
    path(f"{_STUDENT}/roster/", students.link_row, name="link-row"),
    path(f"{_STUDENT}/reset/", students.reset_password, name="student-reset"),
    path(f"{_STUDENT}/remove/", students.remove, name="remove-student"),
    path(f"{_STUDENT}/return/", students.bring_back, name="return-student"),
    path(f"{_STUDENT}/erase/", students.erase, name="erase-student"),
    path(f"{_MANAGE}/roster/", roster.add_roster, name="roster"),
    path(f"{_MANAGE}/roster/new/", students.edit_row, name="add-row"),
    path(f"{_MANAGE}/roster/<int:pk>/", students.edit_row, name="edit-row"),
    path(f"{_MANAGE}/roster/<int:pk>/remove/", people.remove_person, name="remove-person"),
    path(f"{_MANAGE}/invites.csv", downloads.invites, name="invites-csv"),
    path(f"{_MANAGE}/results.csv", downloads.ladder_results, _CSV, name="ladder-csv"),
    path(f"{_MANAGE}/results.xlsx", downloads.ladder_results, _XLSX, name="ladder-xlsx"),
    path(f"{_MANAGE}/sources.zip", downloads.final_sources, name="sources"),
    path(f"{_RUN}/results.csv", downloads.tournament_results, _CSV, name="tournament-csv"),
    path(f"{_RUN}/results.xlsx", downloads.tournament_results, _XLSX, name="tournament-xlsx"),
    path(f"{_RUN}/sources.zip", downloads.tournament_sources, name="tournament-sources"),
    path(f"{_RUN}/mark/", own_mark.own_mark, name="own-mark"),
    path(f"{_RUN}/marks/", marks.marks_table, name="marks"),
    path(f"{_RUN}/marks/scheme/", marks.scheme, name="scheme"),
    path(f"{_RUN}/marks/<int:user_id>/", marks.adjust, name="adjust"),
    path(f"{_RUN}/marks/history/", marks.history, name="mark-history"),
    path(f"{_RUN}/marks/regrade/", marks.regrade, name="regrade"),
    path(f"{_RUN}/marks/more-games/", marks.play_more, name="play-more"),
    path(f"{_RUN}/marks/release/", marks.release, name="release"),
    path(f"{_RUN}/marks/<slug:layout>.<slug:ending>", downloads.gradebook, name="gradebook"),
]
