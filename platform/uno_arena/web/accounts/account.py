"""One's own account: its bots, tokens, password and deletion."""

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from uno_arena.accounts import links, tokens, users
from uno_arena.accounts.models import User
from uno_arena.bots.models import Bot
from uno_arena.core.errors import InvalidError
from uno_arena.web.accounts import forms
from uno_arena.web.refusals import refusal_in_form
from uno_arena.web.request import paginate, public_url, signed_in
from uno_arena.web.staff import check_admin
from uno_arena.workflows.accounts import delete_account, leagues_keeping_work

BOTS_ON_A_PAGE = 20


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    """Show the account. A new token appears only in the answer to the request that made it."""
    user = signed_in(request)
    form, secret = forms.TokenForm(request.POST or None), None
    if form.is_valid():
        with refusal_in_form(form):
            _, secret = tokens.issue_token(user, form.cleaned_data["label"])
            form = forms.TokenForm()
    bots = Bot.objects.visible_to(user).owned_by(user).select_related("league").order_by("-pk")
    context = {
        "form": form,
        "secret": secret,
        "tokens": user.tokens.order_by("-pk"),
        "page": paginate(request, bots, BOTS_ON_A_PAGE),
        "other_uploads": user.uploads.exclude(bot__in=bots).select_related("bot", "league"),
        "site_url": public_url(request),
    }
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    if tokens.revoke_token(signed_in(request), pk):
        messages.success(request, "The token no longer works.")
    return redirect("account")


@sensitive_post_parameters()
def change_password(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = forms.ChangePasswordForm(request)
    if form.is_valid():
        with refusal_in_form(form):
            form.confirm()
            users.change_password(user, form.cleaned_data["password"])
            update_session_auth_hash(request, user)
            messages.success(request, "Your password is changed, and other sessions have ended.")
            return redirect("account")
    return render(request, "accounts/change.html", {"form": form, "what": "password"})


@sensitive_post_parameters()
def change_email(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = forms.ChangeEmailForm(request, email=user.email)
    if form.is_valid():
        with refusal_in_form(form):
            form.confirm()
            users.change_email(user, form.cleaned_data["email"])
            messages.success(request, "Your email is changed.")
            return redirect("account")
    return render(request, "accounts/change.html", {"form": form, "what": "email"})


@sensitive_post_parameters()
def delete(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = forms.CurrentPasswordForm(request)
    if form.is_valid():
        with refusal_in_form(form):
            form.confirm()
            delete_account(user)
            logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("home")
    return render(
        request, "accounts/delete.html", {"form": form, "kept": leagues_keeping_work(user)}
    )


@never_cache
def reset_link(request: HttpRequest) -> HttpResponse:
    """Let an admin make a link that resets a password, for a site that sends no mail."""
    check_admin(request, "make a link that resets a password")
    form, link = forms.ResetLinkForm(request.POST or None), None
    if form.is_valid():
        with refusal_in_form(form):
            user = users.find_user(form.cleaned_data["username"])
            if user is None:
                raise InvalidError(
                    "No account has that name. Check its spelling.", field="username"
                )
            secret = links.issue_reset_link(signed_in(request), user)
            link = public_url(request, "reset-password", secret)
    context = {"form": form, "link": link, "days": links.LIFETIME.days}
    return render(request, "accounts/reset_link.html", context)


def organisers(request: HttpRequest) -> HttpResponse:
    check_admin(request, "appoint organisers")
    form = forms.UserForm(request.POST or None)
    if form.is_valid():
        with refusal_in_form(form):
            appointed = "dismiss" not in request.POST
            users.set_organiser(signed_in(request), form.cleaned_data["user"], organiser=appointed)
            return redirect("organisers")
    context = {"form": form, "organisers": User.objects.filter(is_organiser=True).order_by("pk")}
    return render(request, "accounts/organisers.html", context)
