from django.urls import path

from uno_arena.web.matches import pages

urlpatterns = [
    path("leagues/<slug:slug>/matches/", pages.match_list, name="league-matches"),
    path("matches/<int:pk>/", pages.match_page, name="match"),
    path("matches/<int:pk>/playback/", pages.playback, name="match-playback"),
    path("matches/<int:pk>/cancel/", pages.cancel_challenge, name="cancel-challenge"),
    path("matches/<int:pk>/log/", pages.download_log, name="match-log"),
]
