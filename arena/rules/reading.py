"""Turns what people type in a form, a flag or a TOML file into a rule set."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Final

from arena.editions import OTHER_NAMES, PRESETS
from arena.engine.options import OPTIONS, Option, RulesError
from arena.rules.rule_set import PRESET, Rules

__all__ = ["OPTIONS", "PRESETS", "as_rules", "make_rules", "read_settings", "read_toml"]

_SWITCHES: Final = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}
_WHOLE_NUMBER: Final = re.compile(r"[+-]?([0-9]{1,18}|[0-9]{1,3}(,[0-9]{3}){1,5})")
# TOML wants its words quoted and its booleans in lower case. People's files often have neither.
_BARE_WORD: Final = re.compile(r"(?m)^([^=#\n]+=[ \t]*)([A-Za-z][\w-]*)(?=[ \t]*(?:#|$))")
# tomllib's memory grows with the square of the parts in a dotted key, which is all on one line.
_MOST_DOTS: Final = 120
_TYPOGRAPHY: Final = str.maketrans("\u201c\u201d\u2018\u2019\u00a0", "\"\"'' ")


def make_rules(settings: Mapping[str, object]) -> Rules:
    """The rules for a preset and options, given as values or as text in any letter case.

    Raises RulesError, which names the option and what it may be.
    """
    values = read_settings(settings.items())
    preset = PRESETS[values.get("preset", "classic")]
    return Rules(**{**preset.settings, **values})


def as_rules(rules: Rules | Mapping[str, object] | str) -> Rules:
    """The rules for what a Python caller may give: a preset's name, options, or the rules."""
    if isinstance(rules, Rules):
        return rules
    return make_rules({"preset": rules} if isinstance(rules, str) else rules)


def read_toml(text: str) -> dict[str, Any]:
    """The settings in the text of a rules file, checked one by one."""
    # Imported here, since every sandbox imports this module and none reads a rules file.
    import tomllib

    for number, line in enumerate(text.split("\n"), start=1):
        if line.count(".") > _MOST_DOTS:
            raise RulesError(
                f"Line {number} has more than {_MOST_DOTS} dots. Write lines like stacking = true."
            )
    text = _BARE_WORD.sub(r'\1"\2"', text.translate(_TYPOGRAPHY))
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise RulesError(f"This is not TOML: {error}. Write lines like stacking = true.") from None
    # The options may stand under a [rules] heading.
    match list(table.items()):
        case [(heading, dict() as options)] if _fold(heading) == "rules":
            table = options
    return read_settings(table.items())


def read_settings(settings: Iterable[tuple[str, object]]) -> dict[str, Any]:
    """Each setting under its option's own name, with a value that the option allows."""
    known = {"preset": PRESET, **OPTIONS}
    values: dict[str, Any] = {}
    for key, given in settings:
        option = known.get(_fold(key))
        if option is None:
            hint = _suggest(_fold(key), known) or f" The options are {', '.join(known)}."
            raise RulesError(f"There is no option {key!r:.40}.{hint}")
        if option.name in values:
            raise RulesError(f"{option.name} is set twice.", option.name)
        values[option.name] = _read_value(option, given)
    return values


def _read_value(option: Option, given: object) -> object:
    value = given
    if isinstance(given, str):
        value = _read_text(option, given.strip().strip("\"'").lower())
    elif isinstance(given, float) and given.is_integer():
        value = int(given)
    elif option.kind is bool and given in (0, 1):
        value = bool(given)
    try:
        option.check(value)
    except RulesError as error:
        hint = _suggest(value, option.choices) if isinstance(value, str) else ""
        raise RulesError(f"{error}{hint}", option.name) from None
    return value


def _read_text(option: Option, text: str) -> object:
    if (option.may_be_none and text == "none") or (option.default is None and not text):
        return None
    if option.kind is bool:
        return _SWITCHES.get(text, text)
    if option.kind is int:
        return int(text.replace(",", "")) if _WHOLE_NUMBER.fullmatch(text) else text
    return OTHER_NAMES.get(text, text)


def _fold(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def _suggest(word: str, known: Iterable[str]) -> str:
    import difflib

    close = difflib.get_close_matches(word[:40], list(known), n=1)
    return f' Did you mean "{close[0]}"?' if close else ""
