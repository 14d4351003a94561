from django.urls import path

from uno_arena.web.flags import pages

urlpatterns = [
    path("leagues/<slug:slug>/manage/flags/", pages.flag_list, name="flags"),
    path("flags/<int:pk>/", pages.flag_page, name="flag"),
    path("flags/<int:pk>/dismiss/", pages.dismiss, name="dismiss-flag"),
    path("flags/<int:pk>/reopen/", pages.reopen, name="reopen-flag"),
]
