"""The addresses of the pages for practice."""

from django.urls import path

from uno_arena.web.practice import tables, trials

urlpatterns = [
    path("leagues/<slug:slug>/play/", tables.lobby, name="play"),
    path("play/<int:pk>/", tables.table_page, name="table"),
    path("play/<int:pk>/moves/", tables.moves, name="table-moves"),
    path("play/<int:pk>/leave/", tables.leave, name="leave-table"),
    path("leagues/<slug:slug>/try/", trials.try_bot, name="try"),
    path("trials/<int:pk>/", trials.trial_page, name="trial"),
]
