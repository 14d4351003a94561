"""Describes a rule set by how it differs from the classic game."""

from arena.rules import Rules
from arena.rules.reading import OPTIONS, PRESETS, make_rules


def changed_options(rules: Rules) -> dict[str, object]:
    """The options whose values are not their preset's own."""
    usual = make_rules({"preset": rules.preset}).as_dict()
    return {name: value for name, value in rules.as_dict().items() if value != usual[name]}


def differences(rules: Rules) -> list[str]:
    """A sentence or two for each way in which these rules are not the classic ones."""
    preset, classic = PRESETS[rules.preset], Rules()
    told = [*preset.edition.notes]
    if preset.edition is not classic.edition:
        told.insert(0, preset.summary)
    for name, option in OPTIONS.items():
        value, usual = getattr(rules, name), getattr(classic, name)
        if value == usual:
            continue
        if option.kind is bool:
            told.append(option.help if value else f"This does not hold: {option.help}")
        else:
            told.append(f"{option.help} Here it is {_spelt(value)}, not {_spelt(usual)}.")
    return told


def play_command(rules: Rules, players: int) -> str:
    """The command that plays these rules on an author's own machine."""
    words = [
        "uno-arena play mine.py",
        *["house:offensive"] * (1 if rules.partners else players - 1),
    ]
    if rules.preset != "classic":
        words.append(f"--rules {rules.preset}")
    words += [f"--set {name}={_spelt(value)}" for name, value in changed_options(rules).items()]
    return " ".join(words)


def _spelt(value: object) -> str:
    return str(value).lower()
