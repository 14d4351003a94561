"""A league's terms as one form. Rules and limits are judged by their own validators."""

from collections.abc import Callable, Iterable
from typing import Any, cast

from django import forms
from django.http import QueryDict

from arena.rules import MAX_PLAYERS, MIN_PLAYERS, RulesError
from arena.rules.reading import OPTIONS, PRESETS, make_rules
from sandbox.limits import BOUNDS, Bound, Limits, LimitsError
from uno_arena.leagues.models import League
from uno_arena.leagues.packages import offered
from uno_arena.leagues.setup import RANGES, Terms
from uno_arena.web.leagues.option_fields import departures, option_field
from uno_arena.web.zoned_form import ZonedForm, time_field

_PLAIN = ("name", "description", "public", "shows_names", "by_hand", "grades_at_deadline", *RANGES)
_TIMES = ("opens_at", "closes_at")
_CLASS = ("largest_team", "late_hours", "late_penalty")
_OFF_IF_EMPTY = ("run_off_games", *_CLASS)
_NUMBER_FIELDS: dict[type, Callable[..., forms.Field]] = {
    int: forms.IntegerField,
    float: forms.FloatField,
}


def _count_field(name: str, label: str, help_text: str) -> forms.IntegerField:
    low, high = RANGES[name]
    return forms.IntegerField(
        label=label,
        min_value=low,
        max_value=high,
        help_text=help_text,
        required=name not in _OFF_IF_EMPTY,
    )


def _explained(name: str, bound: Bound) -> str:
    usual = getattr(Limits(), name)
    return f"{bound.help} From {bound.low:,g} to {bound.high:,g}, and usually {usual:,g}."


class LeagueForm(ZonedForm):
    name = forms.CharField(max_length=80)
    slug = forms.SlugField(
        label="Address",
        max_length=40,
        required=False,
        help_text="For links and the API, such as autumn-cup. "
        "Empty: made from the name. It never changes.",
    )
    description = forms.CharField(
        max_length=4000,
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text="The assignment, in Markdown.",
    )
    public = forms.BooleanField(
        label="Public",
        required=False,
        help_text="Otherwise only those who have used an invite can see it.",
    )
    shows_names = forms.BooleanField(
        label="Show classmates each other's usernames",
        required=False,
        help_text="Otherwise, in a league that is private or has a roster or marks, only staff "
        "see whose each bot is.",
    )
    by_hand = forms.ChoiceField(
        label="People may play by hand against",
        choices=League.ByHand.choices,
        required=False,
        help_text="Playing a bot shows how it thinks. A class never plays a secret one.",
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
        "games_per_match", "Games in a match", "At two seats. Larger tables play more."
    )
    active_bots = _count_field("active_bots", "Active bots", "The most that one entrant may have.")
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
    )
    largest_team = _count_field("largest_team", "Largest team", "1: everyone works alone.")
    late_hours = _count_field(
        "late_hours",
        "Late window (hours)",
        "For this long after a deadline, uploads count as late.",
    )
    late_penalty = _count_field(
        "late_penalty", "Late penalty (%)", "The share of a mark lost for each day begun."
    )
    grades_at_deadline = forms.BooleanField(
        label="Start grading at the deadline",
        required=False,
        help_text="If there is a scheme by then. Marks stay hidden until you release them.",
    )

    def __init__(self, data: QueryDict | None, league: League) -> None:
        """A league that has not been saved gives the defaults for a new one."""
        initial = {name: getattr(league, name) for name in (*_PLAIN, *_TIMES, "players")}
        initial |= {"preset": league.rule_set.preset, **departures(league.rule_set)}
        initial["no_kernel"] = not league.sandbox_limits.kernel
        super().__init__(data, initial=initial | league.limits)
        self._has_zone = bool(league.time_zone)
        self.rules_are_fixed = league.rules_fixed_at is not None
        if league.pk:
            del self.fields["slug"]
        if self.rules_are_fixed:
            del self.fields["preset"], self.fields["players"]
        else:
            self.fields.update({name: option_field(option) for name, option in OPTIONS.items()})
        for name, bound in BOUNDS.items():
            self.fields[name] = _NUMBER_FIELDS[bound.kind](
                label=bound.label,
                min_value=bound.low,
                max_value=bound.high,
                help_text=_explained(name, bound),
            )
        self.fields["no_kernel"] = forms.BooleanField(
            label="Leave out the simulation kernel",
            required=False,
            help_text="For a class that should write its own search: view.simulate still works, "
            "but no faster than plain Python. House bots keep the kernel.",
        )
        if names := sorted({*offered(), *league.packages}):
            self.fields["packages"] = forms.MultipleChoiceField(
                label="Packages that bots may import",
                choices=[(name, name) for name in names],
                widget=forms.CheckboxSelectMultiple,
                required=False,
                help_text="Besides numpy. onnxruntime runs models from PyTorch, JAX and "
                "scikit-learn. If you take one away, the bots that use it will fail.",
            )

    def clean(self) -> None:
        given = self.cleaned_data
        for name in given.keys() & _OFF_IF_EMPTY:
            given[name] = given[name] or RANGES[name][0]
        if not given.get("by_hand"):
            given.pop("by_hand", None)
        if "preset" in given:
            chosen = {name: given[name] for name in ("preset", *OPTIONS) if given.get(name)}
            try:
                given["rules"] = make_rules(chosen)
            except RulesError as error:
                self.add_error(error.option, str(error))
        if given.keys() >= BOUNDS.keys():
            try:
                numbers = {name: given[name] for name in BOUNDS}
                numbers["packages"] = given.get("packages", ())
                given["limits"] = Limits(**numbers, kernel=not given["no_kernel"])
            except LimitsError as error:
                self.add_error(error.limit, str(error))

    def terms(self) -> Terms:
        names = {*_PLAIN, "rules", "players", "limits"} & self.cleaned_data.keys()
        terms: dict[str, Any] = {name: self.cleaned_data[name] for name in names}
        terms |= {name: self.time(name) for name in _TIMES}
        # The form opens in its reader's zone, so only a new deadline says which zone is meant.
        if terms["closes_at"] != self.initial["closes_at"] or not self._has_zone:
            terms["time_zone"] = self.cleaned_data["zone"]
        return cast(Terms, terms)

    def sections(self) -> dict[str, list[forms.BoundField]]:
        return {
            "about": self._pick(
                ("name", "slug", "description", "public", "shows_names", "by_hand")
            ),
            "season": self._pick((*_TIMES, "zone")),
            "class": self._pick((*_CLASS, "teams_from", "grades_at_deadline")),
            "game": self._pick(("preset", "players")),
        }

    def folds(self) -> list[tuple[str, list[forms.BoundField], bool]]:
        """What most leagues leave alone: a heading, its fields, and whether one is wrong."""
        limits = (*BOUNDS, "no_kernel", "packages")
        ladder = [name for name in RANGES if name not in _CLASS]
        groups = {"Rule options": OPTIONS, "Ladder": ladder, "Limits for each bot": limits}
        return [
            (heading, fields, any(field.errors for field in fields))
            for heading, names in groups.items()
            if (fields := self._pick(names))
        ]

    def _pick(self, names: Iterable[str]) -> list[forms.BoundField]:
        return [self[name] for name in names if name in self.fields]
