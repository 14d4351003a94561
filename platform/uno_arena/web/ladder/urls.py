from django.urls import path

from uno_arena.web.ladder import pages, rulings, wall

urlpatterns = [
    path("leagues/<slug:slug>/", pages.ladder, name="league"),
    path("leagues/<slug:slug>/activity/", pages.activity, name="league-activity"),
    path("leagues/<slug:slug>/leaders/", pages.leaders, name="league-leaders"),
    path("leagues/<slug:slug>/wall/", wall.wall, name="wall"),
    path("leagues/<slug:slug>/wall/board/", wall.board, name="wall-board"),
    path("leagues/<slug:slug>/wall/showing/", wall.showing, name="wall-showing"),
    path("leagues/<slug:slug>/manage/rebuild/", rulings.rebuild, name="rebuild"),
    path(
        "leagues/<slug:slug>/manage/reinstate/<int:pk>/",
        rulings.reinstate_entrant,
        name="reinstate-entrant",
    ),
    path("matches/<int:pk>/void/", rulings.void, name="void"),
    path("bots/<int:pk>/disqualify/", rulings.disqualify, name="disqualify"),
    path("bots/<int:pk>/reinstate/", rulings.reinstate, name="reinstate"),
]
