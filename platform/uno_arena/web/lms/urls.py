from django.urls import path

from uno_arena.web.lms import choosing, course, launching, platforms

urlpatterns = [
    path("lti/", platforms.platforms, name="platforms"),
    path("lti/platforms/<int:pk>/", platforms.platforms, name="platform"),
    path("lti/platforms/<int:pk>/delete/", platforms.delete, name="delete-platform"),
    path("lti/new-key/", platforms.new_key, name="new-lti-key"),
    path("lti/jwks/", platforms.keys, name="lti-keys"),
    path("lti/register/", platforms.ask_to_register, name="lti-register"),
    path("lti/register/approve/", platforms.approve, name="lti-approve"),
    path("lti/login/", launching.begin, name="lti-login"),
    path("lti/launch/", launching.launch, name="lti-launch"),
    path("lti/enter/<slug:secret>/", launching.enter, name="lti-enter"),
    path("lti/choose/", choosing.choose, name="lti-choose"),
    path("courses/<slug:slug>/lms/", course.status, name="course-lms"),
]
