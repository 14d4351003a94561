"""The addresses of the pages for practice."""

from django.urls import path

from uno_arena.web.practice import by_hand, drafts, trials

urlpatterns = [
    path("leagues/<slug:slug>/play/", by_hand.lobby, name="play"),
    path("play/<int:pk>/", by_hand.game_page, name="practice"),
    path("play/<int:pk>/moves/", by_hand.moves, name="practice-moves"),
    path("play/<int:pk>/leave/", by_hand.leave, name="leave-practice"),
    path("leagues/<slug:slug>/draft/", drafts.save, name="draft"),
    path("leagues/<slug:slug>/try/", trials.try_bot, name="try"),
    path("trials/<int:pk>/", trials.trial_page, name="trial"),
    path("trials/<int:pk>/games/<int:game>/", trials.game_beside_code, name="trial-game"),
    path("trials/<int:pk>/games/<int:game>/review/", trials.review_game, name="trial-review"),
]
