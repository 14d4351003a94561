from django.urls import path

from uno_arena.web.operations import status

urlpatterns = [
    path("healthz", status.health, name="health"),
    path("metrics", status.metrics_page, name="metrics"),
    path("status/", status.status_page, name="status"),
    path("status/retry/", status.retry, name="retry-matches"),
    path("status/retry/<int:pk>/", status.retry, name="retry-match"),
]
