"""Where each part of the site is mounted."""

from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/v1/", include("uno_arena.api.urls")),
    path("", include("uno_arena.web.organise.urls")),
    path("", include("uno_arena.web.urls")),
]

handler400 = "uno_arena.web.errors.bad_request"
handler403 = "uno_arena.web.errors.forbidden"
handler404 = "uno_arena.web.errors.not_found"
handler500 = "uno_arena.web.errors.server_error"
