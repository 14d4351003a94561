from django.urls import path

from uno_arena.web.entrants import teams

urlpatterns = [
    path("leagues/<slug:slug>/team/", teams.own_team, name="team"),
    path("leagues/<slug:slug>/team/leave/", teams.leave, name="leave-team"),
    path("teams/<slug:token>/", teams.team_invite, name="team-invite"),
]
