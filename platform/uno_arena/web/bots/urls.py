from django.urls import path

from uno_arena.web.bots import bots, upload, versions

urlpatterns = [
    path("leagues/<slug:slug>/upload/", upload.upload, name="upload"),
    path("bots/<int:pk>/", bots.bot_page, name="bot"),
    path("bots/<int:pk>/publish/", bots.set_published, {"published": True}, name="publish"),
    path("bots/<int:pk>/secret/", bots.set_published, {"published": False}, name="make-secret"),
    path("versions/<int:pk>/", versions.version_page, name="version"),
    path("versions/<int:pk>/changes/", versions.changes, name="version-changes"),
    path("versions/<int:pk>/download/", versions.download, name="version-download"),
    path("versions/<int:pk>/retire/", bots.retire, name="retire"),
    path("versions/<int:pk>/restore/", bots.restore, name="restore"),
    path("versions/<int:pk>/final/", bots.choose_final_entry, name="choose-final"),
    path("versions/<int:pk>/final/clear/", bots.clear_final_entry, name="clear-final"),
    path("versions/<int:pk>/challenge/", bots.challenge, name="challenge"),
]
