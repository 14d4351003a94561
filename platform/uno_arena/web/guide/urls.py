from django.urls import path

from uno_arena.web.guide import pages

urlpatterns = [
    path("guide/", pages.guide, name="guide"),
    path("guide/<slug:name>/", pages.manual_page, name="manual"),
    path("uno-arena-kit.tar.gz", pages.download_kit, name="kit"),
    path("favicon.ico", pages.icon, name="favicon"),
]
