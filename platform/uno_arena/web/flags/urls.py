from django.urls import path

from uno_arena.web.flags import pages

urlpatterns = [
    path("leagues/<slug:slug>/manage/flags/", pages.flag_list, name="flags"),
    path("leagues/<slug:slug>/manage/handouts/", pages.add_handout, name="add-handout"),
    path(
        "leagues/<slug:slug>/manage/handouts/<int:pk>/remove/",
        pages.remove_handout,
        name="remove-handout",
    ),
    path("flags/<int:pk>/", pages.flag_page, name="flag"),
    path("flags/<int:pk>/dismiss/", pages.dismiss, name="dismiss-flag"),
    path("flags/<int:pk>/reopen/", pages.reopen, name="reopen-flag"),
]
