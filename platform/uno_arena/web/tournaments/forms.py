"""The forms that plan a tournament or a grading run."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from uno_arena.bots.models import Version
from uno_arena.classroom.grading import GRADING_GAMES
from uno_arena.tournaments.models import Tournament
from uno_arena.tournaments.planning import MAX_GAMES

Kind = Tournament.Kind


class TournamentForm(forms.Form):
    name = forms.CharField(max_length=80, initial="Final")
    format = forms.ChoiceField(choices=[(k.value, k.label) for k in Kind if k != Kind.GRADING])
    games = forms.IntegerField(
        label="Games in a duel",
        min_value=2,
        max_value=MAX_GAMES,
        help_text="A bot that wins 55% of games takes 82% of 100-game duels, and 97% at 400.",
    )
    top = forms.IntegerField(
        label="Only the ladder's top", min_value=2, required=False, help_text="Empty: everyone."
    )
    rounds = forms.IntegerField(
        label="Swiss rounds",
        min_value=1,
        required=False,
        help_text="Empty: enough to leave one entrant unbeaten.",
    )
    house_bots = forms.BooleanField(label="The house bots play too", required=False)
    hidden = forms.BooleanField(
        label="Hide the results until we publish them",
        required=False,
        help_text="For a final that you will present. Until then, only staff see who beat whom.",
    )


class GradingForm(forms.Form):
    name = forms.CharField(max_length=80, initial="Grading")
    games = forms.IntegerField(
        label="Games against each baseline", min_value=2, max_value=MAX_GAMES, initial=GRADING_GAMES
    )

    def __init__(self, data: QueryDict | None, choices: Sequence[Version], **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        versions = {str(version.pk): version for version in choices}
        self.fields["baselines"] = forms.TypedMultipleChoiceField(
            choices=[(pk, f"{v.bot.name} ({v.bot.entrant})") for pk, v in versions.items()],
            coerce=versions.__getitem__,
            widget=forms.CheckboxSelectMultiple,
            help_text="The house bots, and any that the staff have uploaded.",
            error_messages={"required": "Choose at least one."},
        )
