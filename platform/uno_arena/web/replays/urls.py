from django.urls import path

from uno_arena.web.replays import pages

urlpatterns = [
    path("matches/<int:pk>/games/<int:game>/", pages.replay_page, name="replay"),
    path("matches/<int:pk>/games/<int:game>/text/", pages.transcript, name="transcript"),
]
