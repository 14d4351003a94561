"""The addresses of the authors' and spectators' pages."""

from django.contrib.auth.views import LogoutView
from django.urls import path

from uno_arena.web.views import (
    account,
    bots,
    entry,
    leagues,
    matches,
    replay,
    site,
    upload,
    versions,
)

urlpatterns = [
    path("", leagues.home, name="home"),
    path("guide/", site.guide, name="guide"),
    path("healthz", site.health, name="health"),
    path("signup/", entry.sign_up, name="signup"),
    path("signin/", entry.sign_in, name="signin"),
    path("signout/", LogoutView.as_view(), name="signout"),
    path("setup/<slug:token>/", entry.first_admin, name="first-admin"),
    path("reset/", entry.forgotten_password, name="forgotten-password"),
    path("reset/<slug:token>/", entry.reset_password, name="reset-password"),
    path("join/<slug:token>/", entry.invite, name="invite"),
    path("account/", account.account, name="account"),
    path("account/password/", account.change_password, name="change-password"),
    path("account/email/", account.change_email, name="change-email"),
    path("account/tokens/<int:pk>/revoke/", account.revoke_token, name="revoke-token"),
    path("account/reset-link/", account.reset_link, name="reset-link"),
    path("account/delete/", account.delete, name="delete-account"),
    path("leagues/", leagues.league_list, name="leagues"),
    path("leagues/<slug:slug>/", leagues.ladder, name="league"),
    path("leagues/<slug:slug>/activity/", leagues.activity, name="league-activity"),
    path("leagues/<slug:slug>/rules/", leagues.rules, name="league-rules"),
    path("leagues/<slug:slug>/matches/", matches.match_list, name="league-matches"),
    path("leagues/<slug:slug>/upload/", upload.upload, name="upload"),
    path("bots/<int:pk>/", bots.bot_page, name="bot"),
    path("versions/<int:pk>/", versions.version_page, name="version"),
    path("versions/<int:pk>/changes/", versions.changes, name="version-changes"),
    path("versions/<int:pk>/download/", versions.download, name="version-download"),
    path("versions/<int:pk>/retire/", bots.retire, name="retire"),
    path("versions/<int:pk>/restore/", bots.restore, name="restore"),
    path("versions/<int:pk>/final/", bots.choose_final_entry, name="choose-final"),
    path("versions/<int:pk>/final/clear/", bots.clear_final_entry, name="clear-final"),
    path("versions/<int:pk>/challenge/", bots.challenge, name="challenge"),
    path("matches/<int:pk>/", matches.match_page, name="match"),
    path("matches/<int:pk>/log/", matches.download_log, name="match-log"),
    path("matches/<int:pk>/games/<int:game>/", replay.replay_page, name="replay"),
    path("matches/<int:pk>/games/<int:game>/text/", replay.transcript, name="transcript"),
]
