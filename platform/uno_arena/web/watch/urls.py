"""The addresses of the pages for watching."""

from django.urls import path

from uno_arena.web.watch import final, reel, replay, reviews

_FINAL = "tournaments/<int:pk>"
_GAME = "matches/<int:pk>/games/<int:game>"

urlpatterns = [
    path(f"{_GAME}/", replay.replay_page, name="replay"),
    path(f"{_GAME}/text/", replay.transcript, name="transcript"),
    path(f"{_GAME}/review/", reviews.game_review, name="review"),
    path("matches/<int:pk>/review/", reviews.match_review, name="match-review"),
    path("versions/<int:pk>/review/", reviews.version_review, name="version-review"),
    path("featured/", reel.featured, name="featured"),
    path(f"{_FINAL}/present/", final.present, name="present"),
    path(f"{_FINAL}/hide/", final.set_hidden, {"hidden": True}, name="hide-results"),
    path(f"{_FINAL}/publish/", final.set_hidden, {"hidden": False}, name="publish-results"),
    path(f"{_FINAL}/guests/", final.set_guest_link, {"shared": True}, name="invite-guests"),
    path(f"{_FINAL}/guests/end/", final.set_guest_link, {"shared": False}, name="end-guests"),
    path("finals/<slug:code>/", final.present_to_guest, name="guest-final"),
]
