from allauth.socialaccount.providers.openid_connect.views import callback
from django.conf import settings
from django.urls import path

from uno_arena.web.accounts import account, school, signin

urlpatterns = [
    path("signup/", signin.sign_up, name="signup"),
    path("signin/", signin.sign_in, name="signin"),
    path("signin/school/", school.sign_in, name="school-signin"),
    path(
        "signin/school/callback/",
        callback,
        {"provider_id": settings.OIDC_URL},
        name="openid_connect_callback",
    ),
    path("signout/", signin.sign_out, name="signout"),
    path("setup/<slug:token>/", signin.first_admin, name="first-admin"),
    path("reset/", signin.forgotten_password, name="forgotten-password"),
    path("reset/<slug:token>/", signin.reset_password, name="reset-password"),
    path("join/<slug:token>/", signin.invite, name="invite"),
    path("account/", account.account, name="account"),
    path("account/password/", account.change_password, name="change-password"),
    path("account/email/", account.change_email, name="change-email"),
    path("account/school/", school.link, name="link-school"),
    path("account/school/<int:pk>/unlink/", school.unlink, name="unlink-school"),
    path("account/tokens/<int:pk>/revoke/", account.revoke_token, name="revoke-token"),
    path("account/reset-link/", account.reset_link, name="reset-link"),
    path("account/organisers/", account.organisers, name="organisers"),
    path("account/delete/", account.delete, name="delete-account"),
]
