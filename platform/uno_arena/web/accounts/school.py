"""Signing in with a school's account, by OpenID Connect. Allauth speaks the protocol."""

from http import HTTPStatus
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.models import SocialLogin
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST
from requests import RequestException

from uno_arena.accounts import identities
from uno_arena.accounts.models import User
from uno_arena.web.accounts.forms import CurrentPasswordForm
from uno_arena.web.errors import error_page
from uno_arena.web.refusals import refusal_as_message, refusal_in_form
from uno_arena.web.request import onward_path, signed_in


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        sociallogin.email_addresses = []  # So that no account is ever found by its address.
        if not sociallogin.user.is_active:
            raise ImmediateHttpResponse(_failure(request, "An admin has closed your account here."))

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: None = None) -> User:
        draft = sociallogin.user
        names = draft.username, draft.email, draft.get_full_name()
        sociallogin.user = user = identities.create_outside_user(names, draft.email)
        sociallogin.save(request, connect=True)  # Otherwise allauth would store the address again.
        return user

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: object) -> str:
        return reverse("account")

    def on_authentication_error(self, request: HttpRequest, *_: Any, **__: Any) -> None:
        advice = "It was cancelled, took too long, or was refused by your school. Try again."
        raise ImmediateHttpResponse(_failure(request, advice))


@login_not_required
@require_POST
def sign_in(request: HttpRequest) -> HttpResponse:
    return _ask_provider(request, "login", onward_path(request) or reverse("home"))


@sensitive_post_parameters()
def link(request: HttpRequest) -> HttpResponse:
    form = CurrentPasswordForm(request)
    if form.is_valid():
        with refusal_in_form(form):
            form.confirm()
            return _ask_provider(request, "connect", reverse("account"))
    return render(request, "accounts/link.html", {"form": form})


@require_POST
def unlink(request: HttpRequest, pk: int) -> HttpResponse:
    with refusal_as_message(request):
        identities.remove_identity(signed_in(request), pk)
    return redirect("account")


def _ask_provider(request: HttpRequest, process: str, onward: str) -> HttpResponse:
    if not settings.OIDC_URL:
        raise Http404
    provider = get_adapter().get_provider(request, settings.OIDC_URL)
    try:
        response: HttpResponse = provider.redirect(request, process, next_url=onward)
    except RequestException:
        return _failure(request, "Your school's sign-in service isn't answering. Try again soon.")
    return response


def _failure(request: HttpRequest, advice: str) -> HttpResponse:
    return error_page(request, HTTPStatus.FORBIDDEN, "That sign-in didn't work", advice)
