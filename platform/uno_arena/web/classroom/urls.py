from django.urls import path

from uno_arena.web.classroom import (
    assignment,
    courses,
    downloads,
    gradebooks,
    marks,
    own_mark,
    people,
    roster,
    schemes,
    students,
)

_MANAGE = "leagues/<slug:slug>/manage"
_STUDENT = f"{_MANAGE}/entrants/<int:pk>"
_COURSE = "courses/<slug:slug>"
_RUN = "tournaments/<int:pk>"
_CSV, _XLSX = {"ending": "csv"}, {"ending": "xlsx"}

urlpatterns = [
    path("organise/course/", courses.new_course, name="new-course"),
    path(f"{_MANAGE}/course/", courses.make_course, name="make-course"),
    path(f"{_COURSE}/", courses.course_page, name="course"),
    path(f"{_COURSE}/assignments/new/", courses.new_assignment, name="new-assignment"),
    path(f"{_COURSE}/rename/", courses.rename, name="rename-course"),
    path(f"{_COURSE}/copy/", courses.copy_for_next_term, name="copy-course"),
    path(f"{_COURSE}/delete/", courses.delete, name="delete-course"),
    path(f"{_COURSE}/gradebook/", gradebooks.course_gradebook, name="course-gradebook"),
    path(f"{_COURSE}/<slug:layout>.<slug:ending>", downloads.course_file, name="course-file"),
    path("leagues/<slug:slug>/gradebook/", gradebooks.league_gradebook, name="league-gradebook"),
    path("leagues/<slug:slug>/scheme/", schemes.league_scheme, name="league-scheme"),
    path("versions/<int:pk>/estimate/", assignment.estimate, name="estimate"),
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
    path(f"{_RUN}/marks/", gradebooks.run_gradebook, name="marks"),
    path(f"{_RUN}/marks/scheme/", schemes.run_scheme, name="scheme"),
    path(f"{_RUN}/marks/<int:user_id>/", marks.adjust, name="adjust"),
    path(f"{_RUN}/marks/<int:user_id>/answer/", marks.answer, name="answer"),
    path(f"{_RUN}/marks/history/", marks.history, name="mark-history"),
    path(f"{_RUN}/marks/regrade/", marks.regrade, name="regrade"),
    path(f"{_RUN}/marks/more-games/", marks.play_more, name="play-more"),
    path(f"{_RUN}/marks/release/", marks.release, name="release"),
    path(f"{_RUN}/marks/<slug:layout>.<slug:ending>", downloads.gradebook, name="gradebook"),
]
