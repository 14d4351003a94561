"""Where each part of the site is mounted."""

from django.contrib import admin
from django.urls import include, path

_PAGES = [
    *("accounts", "leagues", "entrants", "bots", "matches", "replays", "ladder", "tournaments"),
    *("classroom", "lms", "practice", "reviews", "flags", "operations", "guide"),
]

urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/v1/", include("uno_arena.api.urls")),
    *(path("", include(f"uno_arena.web.{app}.urls")) for app in _PAGES),
]

handler400 = "uno_arena.web.errors.bad_request"
handler403 = "uno_arena.web.errors.forbidden"
handler404 = "uno_arena.web.errors.not_found"
handler500 = "uno_arena.web.errors.server_error"
