"""The addresses of the pages for watching."""

from django.urls import URLPattern, path

from uno_arena.web.watch import final, reel, replay, reviews
from uno_arena.web.watch.showing import Kind, page_name

_FINAL = "tournaments/<int:pk>"


def _pages_of_a_game(folder: str, kind: Kind) -> list[URLPattern]:
    game, given = f"{folder}/<int:pk>/games/<int:game>", {"kind": kind}
    return [
        path(f"{game}/", replay.replay_page, given, name=page_name(kind, "replay")),
        path(f"{game}/text/", replay.transcript, given, name=page_name(kind, "transcript")),
        path(f"{game}/review/", reviews.game_review, given, name=page_name(kind, "review")),
    ]


urlpatterns = [
    *_pages_of_a_game("matches", "match"),
    *_pages_of_a_game("play", "table"),
    *_pages_of_a_game("trials", "trial"),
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
