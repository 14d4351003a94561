from django.urls import path

from uno_arena.web.reviews import pages

urlpatterns = [
    path("matches/<int:pk>/games/<int:game>/review/", pages.game_review, name="review"),
    path("matches/<int:pk>/review/", pages.match_review, name="match-review"),
    path("versions/<int:pk>/review/", pages.version_review, name="version-review"),
]
