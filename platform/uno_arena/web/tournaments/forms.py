"""The forms that plan a tournament or a grading run."""

from django import forms
from django.http import QueryDict

from uno_arena.classroom.runs import baseline_choices
from uno_arena.classroom.stopping import FIXED_GAMES
from uno_arena.leagues.models import League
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
        label="Games against each baseline", min_value=2, max_value=MAX_GAMES, initial=FIXED_GAMES
    )

    def __init__(self, data: QueryDict | None, league: League) -> None:
        super().__init__(data)
        if league.criteria.exists():  # The scheme has the baselines.
            games = self.fields["games"]
            games.required, games.initial = False, None
            games.help_text = "Empty: only as many as each mark needs."
            return
        versions = {str(version.pk): version for version in baseline_choices(league)}
        self.fields["baselines"] = forms.TypedMultipleChoiceField(
            choices=[(pk, f"{v.bot.name} ({v.bot.entrant})") for pk, v in versions.items()],
            coerce=versions.__getitem__,
            widget=forms.CheckboxSelectMultiple,
            help_text="The house bots, and any that the staff have uploaded.",
            error_messages={"required": "Choose at least one."},
        )
