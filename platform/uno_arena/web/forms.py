"""The authors' forms. A form checks an input's shape, and its operation checks the rest."""

import io
from typing import Any, BinaryIO, cast

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.db.models import QuerySet

from uno_arena.bots.models import Version
from uno_arena.bots.uploads import NAME_LENGTH

_PASSWORD_RULE = "At least 8 characters, and not a common one."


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


class CurrentPasswordForm(forms.Form):
    """Asks for the password again, since a session may have been left open."""

    current_password = _password_field("Current password", "current-password")
    field_order = ["current_password"]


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


class SourceForm(forms.Form):
    """A bot, as a file or as the editor's text."""

    # An empty file goes through, so that the intake explains it as it does for the API.
    file = forms.FileField(required=False, allow_empty_file=True)
    code = forms.CharField(
        label="Or write it here",
        required=False,
        strip=False,
        help_text="Escape leaves the editor, and Enter goes back in. Your browser keeps a draft.",
        widget=forms.Textarea(
            {"class": "editor", "spellcheck": "false", "autocapitalize": "none", "wrap": "off"}
        ),
    )

    def clean(self) -> None:
        given = self.cleaned_data
        if not self.errors and given["file"] is None and not given["code"].strip():
            self.add_error("code", "Choose a file, or write the bot here.")

    def source(self) -> tuple[BinaryIO, str]:
        """The chosen file and its name, or else the editor's text as a file."""
        if (file := self.cleaned_data["file"]) is not None:
            return cast(BinaryIO, file), file.name
        # Browsers send every line of a text area with CRLF.
        return io.BytesIO(self.cleaned_data["code"].replace("\r\n", "\n").encode()), "bot.py"


class UploadForm(SourceForm):
    name = forms.CharField(
        label="Bot name",
        max_length=NAME_LENGTH,
        help_text="The name of a bot that you already have makes its next version.",
        widget=forms.TextInput({"list": "own-names", "autocomplete": "off"}),
    )


class ChallengeForm(forms.Form):
    challenger = forms.ModelChoiceField(Version.objects.none(), label="With", empty_label=None)

    def __init__(self, versions: QuerySet[Version], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        cast("forms.ModelChoiceField[Version]", self.fields["challenger"]).queryset = versions
