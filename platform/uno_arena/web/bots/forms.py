"""The forms for uploading a bot and for challenging one."""

import io
from typing import Any, BinaryIO, cast

from django import forms
from django.db.models import QuerySet

from uno_arena.bots.models import Version
from uno_arena.bots.uploads import NAME_LENGTH
from uno_arena.core.errors import InvalidError


class SourceForm(forms.Form):
    """A bot, as a file or as the editor's text."""

    # An empty file goes through, so that the intake explains it as it does for the API.
    file = forms.FileField(required=False, allow_empty_file=True)
    code = forms.CharField(
        label="Your bot's code",
        required=False,
        strip=False,
        widget=forms.Textarea(
            {"class": "editor", "spellcheck": "false", "autocapitalize": "none", "wrap": "off"}
        ),
    )

    def clean(self) -> None:
        given = self.cleaned_data
        if not self.errors and given["file"] is None and not given["code"].strip():
            self.add_error("code", "Choose a file, or write the bot here.")

    def check(self) -> None:
        """Raise the form's first error, for a caller that shows it away from the fields."""
        for field, errors in self.errors.items():
            raise InvalidError(f"{self[field].label}: {errors[0]}", field=field)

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
        help_text="A name that you have used makes that bot's next version.",
        widget=forms.TextInput({"list": "own-names", "autocomplete": "off"}),
    )


class ChallengeForm(forms.Form):
    challenger = forms.ModelChoiceField(Version.objects.none(), label="With", empty_label=None)

    def __init__(self, versions: QuerySet[Version], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        cast("forms.ModelChoiceField[Version]", self.fields["challenger"]).queryset = versions
