"""A league's terms as one form. Rules and limits are judged by their own validators."""

from collections.abc import Callable, Iterable
from typing import Any, cast

from django import forms
from django.http import QueryDict

from arena.rules import MAX_PLAYERS, MIN_PLAYERS, Option, Rules, RulesError
from arena.rules.reading import OPTIONS, PRESETS, make_rules
from sandbox.limits import BOUNDS, Limits, LimitsError
from uno_arena.leagues.models import League
from uno_arena.leagues.setup import RANGES, Terms
from uno_arena.web.organise.zoned_form import ZonedForm, time_field

_PLAIN = ("name", "description", "public", *RANGES)
_TIMES = ("opens_at", "closes_at")
_NUMBER_FIELDS: dict[type, Callable[..., forms.Field]] = {
    int: forms.IntegerField,
    float: forms.FloatField,
}


def _count_field(
    name: str, label: str, help_text: str, *, required: bool = True
) -> forms.IntegerField:
    low, high = RANGES[name]
    return forms.IntegerField(
        label=label, min_value=low, max_value=high, help_text=help_text, required=required
    )


def _option_field(option: Option) -> forms.CharField:
    """Plain text, so that every mistake is explained by the one validator of rules."""
    widget: forms.Widget
    if option.kind is int:
        usual = "none" if option.default is None else option.default
        widget = forms.TextInput({"inputmode": "numeric", "placeholder": usual})
    else:
        choices = [(word, word) for word in option.choices or ("on", "off")]
        widget = forms.Select(choices=[("", "As in the preset"), *choices])
    label = option.name.replace("_", " ").capitalize()
    return forms.CharField(label=label, required=False, help_text=option.help, widget=widget)


def _departures(rules: Rules) -> dict[str, object]:
    """The options that differ from their preset, as the form spells them."""
    usual = make_rules({"preset": rules.preset}).as_dict()
    return {
        name: ("off", "on")[value] if isinstance(value, bool) else str(value).lower()
        for name, value in rules.as_dict().items()
        if value != usual[name]
    }


class LeagueForm(ZonedForm):
    name = forms.CharField(max_length=80)
    slug = forms.SlugField(
        label="Address",
        max_length=40,
        help_text="For links and the API, such as autumn-cup. It can't be changed later.",
    )
    description = forms.CharField(
        max_length=4000, required=False, widget=forms.Textarea({"rows": 3})
    )
    public = forms.BooleanField(
        label="Public",
        required=False,
        help_text="Otherwise only those who have used an invite can see it.",
    )
    opens_at = time_field("Opens", "Empty: at once.")
    closes_at = time_field("Closes", "Empty: never.")
    preset = forms.ChoiceField(
        choices=[(name, f"{each.title}: {each.summary}") for name, each in PRESETS.items()]
    )
    players = forms.IntegerField(
        label="Seats at the table", min_value=MIN_PLAYERS, max_value=MAX_PLAYERS
    )
    games_per_match = _count_field(
        "games_per_match", "Games in a match", "Rounded up so that each bot has every seat."
    )
    active_bots = _count_field("active_bots", "Active bots", "The most that one owner may have.")
    placing_games = _count_field(
        "placing_games", "Placing games", "A version is provisional until it has this many."
    )
    game_budget = _count_field(
        "game_budget", "Game budget", "A close call is played on until a version has this many."
    )
    run_off_games = _count_field(
        "run_off_games",
        "Run-off games",
        "After closing, up to this many more among those who could still take the top places.",
        required=False,
    )

    def __init__(self, data: QueryDict | None, league: League) -> None:
        """A league that has not been saved gives the defaults for a new one."""
        initial = {name: getattr(league, name) for name in (*_PLAIN, *_TIMES, "players")}
        initial |= {"preset": league.rule_set.preset, **_departures(league.rule_set)}
        initial["no_kernel"] = not league.sandbox_limits.kernel
        super().__init__(data, initial=initial | league.limits)
        self.rules_are_fixed = league.rules_fixed_at is not None
        if league.pk:
            del self.fields["slug"]
        if self.rules_are_fixed:
            del self.fields["preset"], self.fields["players"]
        else:
            self.fields.update({name: _option_field(option) for name, option in OPTIONS.items()})
        for name, bound in BOUNDS.items():
            self.fields[name] = _NUMBER_FIELDS[bound.kind](
                label=bound.label, min_value=bound.low, max_value=bound.high, help_text=bound.help
            )
        self.fields["no_kernel"] = forms.BooleanField(
            label="Leave out the simulation kernel",
            required=False,
            help_text="For a class that should write its own search: view.simulate still works, "
            "but no faster than plain Python. House bots keep the kernel.",
        )

    def clean_run_off_games(self) -> int:
        return int(self.cleaned_data["run_off_games"] or 0)

    def clean(self) -> None:
        given = self.cleaned_data
        if "preset" in given:
            chosen = {name: given[name] for name in ("preset", *OPTIONS) if given.get(name)}
            try:
                given["rules"] = make_rules(chosen)
            except RulesError as error:
                self.add_error(error.option, str(error))
        if given.keys() >= BOUNDS.keys():
            try:
                numbers = {name: given[name] for name in BOUNDS}
                given["limits"] = Limits(**numbers, kernel=not given["no_kernel"])
            except LimitsError as error:
                self.add_error(error.limit, str(error))

    def terms(self) -> Terms:
        names = {*_PLAIN, "rules", "players", "limits"} & self.cleaned_data.keys()
        terms: dict[str, Any] = {name: self.cleaned_data[name] for name in names}
        return cast(Terms, terms | {name: self.time(name) for name in _TIMES})

    def sections(self) -> dict[str, list[forms.BoundField]]:
        return {
            "about": self._pick(("name", "slug", "description", "public")),
            "season": self._pick((*_TIMES, "zone")),
            "game": self._pick(("preset", "players")),
        }

    def folds(self) -> list[tuple[str, list[forms.BoundField], bool]]:
        """What most leagues leave alone: a heading, its fields, and whether one is wrong."""
        limits = (*BOUNDS, "no_kernel")
        groups = {"Rule options": OPTIONS, "Ladder": RANGES, "Limits for each bot": limits}
        return [
            (heading, fields, any(field.errors for field in fields))
            for heading, names in groups.items()
            if (fields := self._pick(names))
        ]

    def _pick(self, names: Iterable[str]) -> list[forms.BoundField]:
        return [self[name] for name in names if name in self.fields]
