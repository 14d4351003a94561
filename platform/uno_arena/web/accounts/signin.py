"""Signing up and in, and following one-time links and invites."""

from contextlib import suppress

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import Resolver404, resolve
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from uno_arena.accounts import links, users
from uno_arena.accounts.models import OneTimeLink, User
from uno_arena.accounts.signin import client_address
from uno_arena.classroom.invites import accept_invite, find_invite, joined_by
from uno_arena.classroom.models import Course, course_of
from uno_arena.core.errors import GoneError
from uno_arena.leagues.models import League
from uno_arena.web.accounts.forms import (
    ForgottenPasswordForm,
    NewPasswordForm,
    SignInForm,
    SignUpForm,
)
from uno_arena.web.refusals import refusal_as_page, refusal_in_form
from uno_arena.web.request import onward_path, public_url

_SIGNED_UP_FOR = "signed_up_for"

sign_in = LoginView.as_view(template_name="accounts/signin.html", form_class=SignInForm)
sign_out = login_not_required(LogoutView.as_view())  # The session may have ended already.


@login_not_required
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    onward = onward_path(request)
    if request.user.is_authenticated:
        return redirect(onward or "home")
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        given = form.cleaned_data
        with refusal_in_form(form):
            user = users.sign_up(
                given["username"],
                given["password"],
                email=given["email"],
                address=client_address(request),
                invite=_personal_invite(onward),
            )
            login(request, user)
            request.session[_SIGNED_UP_FOR] = onward
            return redirect(onward or "home")
    return render(request, "accounts/signup.html", {"form": form, "next": onward})


def _personal_invite(path: str) -> str:
    """The code of the unused personal invite that is at this path, if there is one."""
    with suppress(Resolver404):
        page = resolve(path)
        found = find_invite(page.kwargs["token"]) if page.url_name == "invite" else None
        if found and found.entry:
            return found.entry.invite_code
    return ""


@login_not_required
@never_cache
@sensitive_post_parameters()
@refusal_as_page("This link no longer works")
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if links.find_link(token, OneTimeLink.Purpose.ADMIN) is None:
        raise GoneError("Until the site has an admin, it prints a new one each time it starts.")
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        given = form.cleaned_data
        with refusal_in_form(form):
            admin = users.create_first_admin(
                token, given["username"], given["password"], given["email"]
            )
            login(request, admin)
            messages.success(request, "You are this site's admin.")
            return redirect("home")
    return render(request, "accounts/first_admin.html", {"form": form})


@login_not_required
def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = ForgottenPasswordForm(request.POST or None)
    if form.is_valid():
        with refusal_in_form(form):
            links.mail_reset_link(
                form.cleaned_data["account"],
                address=client_address(request),
                url_for=lambda secret: public_url(request, "reset-password", secret),
            )
            messages.success(request, "If that account has an address, a link is on its way.")
            return redirect("signin")
    context = {"form": form, "mail_enabled": settings.MAIL_ENABLED}
    return render(request, "accounts/forgotten.html", context)


@login_not_required
@never_cache
@sensitive_post_parameters()
@refusal_as_page("This link no longer works")
def reset_password(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find_link(token, OneTimeLink.Purpose.RESET)
    if link is None:
        raise GoneError("It has been used or has expired. Ask for a new one from the sign-in page.")
    form = NewPasswordForm(request.POST or None)
    if form.is_valid():
        with refusal_in_form(form):
            login(request, links.reset_password(token, form.cleaned_data["password"]))
            messages.success(request, "Your new password is set.")
            return redirect("home")
    context = {"form": form, "account": link.user, "ends_tokens": not link.keeps_tokens}
    return render(request, "accounts/reset.html", context)


@login_not_required
@never_cache
@refusal_as_page("This invite can't be used")
def invite(request: HttpRequest, token: str) -> HttpResponse:
    """Show an invite, or on POST accept it. Mail filters follow links, so GET changes nothing."""
    user = request.user
    if isinstance(user, User):
        if request.method == "POST":
            made_account = request.session.pop(_SIGNED_UP_FOR, None) == request.path
            place = accept_invite(user, token, made_account=made_account)
            messages.success(request, f"You have joined {course_of(place) or place}.")
            return _go_to(place)
        # People keep their invite, and use it as their way back.
        if joined := joined_by(user, token):
            return _go_to(joined)
    found = find_invite(token)
    if found is None:
        raise GoneError(
            "It has been used or withdrawn. If you used it yourself, sign in. "
            "Otherwise ask the organiser for a new one."
        )
    league = found.place if isinstance(found.place, League) else None
    context = {"name": course_of(found.place) or league, "league": league, "entry": found.entry}
    return render(request, "accounts/invite.html", context)


def _go_to(place: League | Course) -> HttpResponse:
    return redirect("league" if isinstance(place, League) else "course", place.slug)
