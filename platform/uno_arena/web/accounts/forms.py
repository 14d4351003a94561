"""The forms for accounts. A form checks an input's shape, and its operation checks the rest."""

import time

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest

from uno_arena.accounts.models import User
from uno_arena.accounts.users import check_password, find_user
from uno_arena.core.errors import NotAllowedError
from uno_arena.web.request import signed_in

_PASSWORD_RULE = "At least 8 characters, and not a common one."
_SIGNED_IN_AT = "signed_in_at"
_JUST_NOW_SECONDS = 600


def _password_field(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(
        label=label, strip=False, max_length=1024, widget=widget, help_text=help_text
    )


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That username and password don't match. Check both, and try again.",
    }


class NewPasswordForm(forms.Form):
    password = _password_field("New password", "new-password", _PASSWORD_RULE)
    password_again = _password_field("Type it again", "new-password")

    def clean_password_again(self) -> str:
        again: str = self.cleaned_data["password_again"]
        if again != self.cleaned_data.get("password", again):
            raise forms.ValidationError("The two passwords differ. Type them both again.")
        return again


class EmailForm(forms.Form):
    email = forms.EmailField(
        label="Email (optional)",
        required=False,
        max_length=254,
        help_text="Used only to reset your password.",
    )


class SignUpForm(NewPasswordForm, EmailForm):
    username = forms.CharField(
        max_length=40,
        help_text="Shown beside your bots.",
        widget=forms.TextInput(
            {"autofocus": True, "autocomplete": "username", "autocapitalize": "none"}
        ),
    )
    password = _password_field("Password", "new-password", _PASSWORD_RULE)
    field_order = ["username", "email"]


@receiver(user_logged_in)
def _note_sign_in(request: HttpRequest, **_: object) -> None:
    request.session[_SIGNED_IN_AT] = time.time()


class CurrentPasswordForm(forms.Form):
    """Asks for the password again, since a session may have been left open.

    An account that has none must have signed in just now instead.
    """

    current_password = _password_field("Current password", "current-password")
    field_order = ["current_password"]

    def __init__(self, request: HttpRequest, **initial: str) -> None:
        super().__init__(request.POST if request.method == "POST" else None, initial=initial)
        self.request, self.user = request, signed_in(request)
        if not self.user.has_usable_password():
            del self.fields["current_password"]

    def confirm(self) -> None:
        if "current_password" in self.fields:
            check_password(self.user, self.cleaned_data["current_password"])
        elif time.time() - self.request.session.get(_SIGNED_IN_AT, 0) > _JUST_NOW_SECONDS:
            raise NotAllowedError("To show that it is you, sign out and in again first.")


class ChangePasswordForm(CurrentPasswordForm, NewPasswordForm):
    pass


class ChangeEmailForm(CurrentPasswordForm, EmailForm):
    field_order = ["email"]


class ForgottenPasswordForm(forms.Form):
    account = forms.CharField(label="Username or email", max_length=254)


class ResetLinkForm(forms.Form):
    username = forms.CharField(max_length=150)


class TokenForm(forms.Form):
    label = forms.CharField(label="What it is for", max_length=60, required=False)


class UserForm(forms.Form):
    user = forms.CharField(label="Username", max_length=150)

    def clean_user(self) -> User:
        if user := find_user(self.cleaned_data["user"]):
            return user
        raise forms.ValidationError("No account has that name. Ask them to sign up first.")
