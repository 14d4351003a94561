"""A form field for each rule option, which knows the presets that it applies to."""

import json
from functools import cache

from django import forms

from arena.rules import Option, Rules, RulesError
from arena.rules.reading import PRESETS, make_rules


def option_field(option: Option) -> forms.CharField:
    """Plain text, so that every mistake is explained by the one validator of rules."""
    attributes = {"data-by-preset": _by_preset(option)}
    widget: forms.Widget
    if option.kind is int:
        usual = _spelt(option.default)
        widget = forms.TextInput(attributes | {"inputmode": "numeric", "placeholder": usual})
    else:
        choices = [(word, word) for word in option.choices or ("on", "off")]
        widget = forms.Select(attributes, [("", "As in the preset"), *choices])
    label = option.name.replace("_", " ").capitalize()
    return forms.CharField(label=label, required=False, help_text=option.help, widget=widget)


def departures(rules: Rules) -> dict[str, object]:
    """The options that differ from their preset, as the form spells them."""
    usual = make_rules({"preset": rules.preset}).as_dict()
    return {name: _spelt(value) for name, value in rules.as_dict().items() if value != usual[name]}


@cache
def _by_preset(option: Option) -> str:
    """As JSON, the option's value under each preset that lets it be changed."""
    usual = {preset: getattr(make_rules({"preset": preset}), option.name) for preset in PRESETS}
    return json.dumps(
        {
            preset: _spelt(value)
            for preset, value in usual.items()
            if _may_change(option, preset, value)
        }
    )


def _may_change(option: Option, preset: str, usual: object) -> bool:
    others = option.choices or ((True, False) if option.kind is bool else (option.low, option.high))
    for value in set(others) - {usual}:
        try:
            make_rules({"preset": preset, option.name: value})
        except RulesError as error:
            if error.option != option.name:  # It only needs another option changed with it.
                return True
        else:
            return True
    return False


def _spelt(value: object) -> str:
    return ("off", "on")[value] if isinstance(value, bool) else str(value).lower()
