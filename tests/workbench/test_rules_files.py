import pytest

from arena import Rules
from arena.referee.match import Match
from arena.rules import RulesError
from arena.rules.reading import OPTIONS, PRESETS, make_rules
from uno_workbench.rules import load_rules

CLEAN = 'preset = "house"\ntarget = 1000\nforce_play = true\n'


def load(tmp_path, data, *assignments):
    path = tmp_path / "rules.toml"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return load_rules(str(path), assignments)


def test_classic_is_all_defaults():
    assert load_rules(None) == load_rules("classic") == Rules()


def test_house_adds_three_options_and_each_can_be_turned_off():
    rules = load_rules("House", ["jump-in=off"])
    assert (rules.stacking, rules.seven_zero, rules.jump_in) == (True, True, False)


@pytest.mark.parametrize("preset", PRESETS)
def test_stored_rules_read_back_the_same(preset):
    rules = make_rules({"preset": preset, "rounds": 5})
    assert list(rules.as_dict()) == ["preset", *OPTIONS]
    assert make_rules(rules.as_dict()) == rules


def test_set_overrides_the_file_and_the_last_one_wins(tmp_path):
    assert load(tmp_path, CLEAN, "target=5", "TARGET = 250").target == 250


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        f"# r\u00e8gles\n{CLEAN}".encode("cp1252"),
        CLEAN.upper(),
        CLEAN.title(),
        CLEAN.replace('"house"', "house  # ours"),
        CLEAN.replace('"house"', "\u201chouse\u201d"),
        CLEAN.replace("1000", '"1,000"').replace("force_play", "force-play"),
        CLEAN.replace("1000", "1000.0").replace("true", "yes"),
        f"[Rules]\n{CLEAN}",
        f"```toml\n{CLEAN}\n```\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, data):
    assert load(tmp_path, data) == make_rules({"preset": "house", "target": 1000, "force_play": 1})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"stackng": True}, "no option 'stackng'. Did you mean \"stacking\""),
        ({"zzz": 1}, "The options are preset, target"),
        ({"preset": "clasic"}, 'Did you mean "classic"'),
        ({"scoring": "lowst"}, "winner, lowest or rounds, not 'lowst'. Did you mean \"lowest\""),
        ({"target": 0}, "target must be a whole number from 1"),
        ({"target": True}, "target must be a whole number"),
        ({"target": "9" * 5000}, "target must be a whole number"),
        ({"target": 10**5000}, "target must be a whole number"),
        ({"target": None}, "target must be a whole number"),
        ({"target": [1]}, "target must be a whole number"),
        ({"rounds": 201}, "from 1 to 200"),
        ({"stacking": "maybe"}, "true or false"),
        ({"Target": 1, "target": 2}, "set twice"),
        ({"scoring": "rounds"}, "needs a fixed number of rounds"),
        ({"hand_size": 54}, "Set hand_size to 53 or less"),
        ({"preset": "attack", "stacking": True}, "no \\+2 or \\+4 to stack"),
        ({"preset": "attack", "draw_until_playable": True}, "ends the turn"),
        ({"launcher_miss": 10}, "belongs to attack"),
    ],
)
def test_wrong_settings_are_refused_with_the_reason(settings, message):
    with pytest.raises(RulesError, match=message):
        make_rules(settings)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("target 500", r"rules.toml: This is not TOML.*line 1"),
        ("a = " + "[" * 5000, "not TOML"),
        pytest.param("\n" + "a." * 30_000 + "a = 1", "Line 2 has more than 120 dots", id="key"),
        pytest.param("[" + '"#" . ' * 9000 + "a]", "Line 1 has more than 120 dots", id="heading"),
        ("#" * 70_000, "at most 64 KiB"),
        ("stack = true", 'rules.toml: .*Did you mean "stacking"'),
    ],
)
def test_a_wrong_file_is_refused_by_name(tmp_path, data, message):
    with pytest.raises(RulesError, match=message):
        load(tmp_path, data)


@pytest.mark.parametrize(
    ("source", "assignments", "message"),
    [
        ("missing.toml", [], "missing.toml: The rules file can't be read"),
        ("nul\0.toml", [], "can't be read"),
        ("x" * 5000, [], "can't be read"),
        ("hose", [], 'Did you mean "house"'),
        (None, ["stacking"], "should be KEY=VALUE"),
    ],
)
def test_wrong_flags_are_refused(source, assignments, message):
    with pytest.raises(RulesError, match=message):
        load_rules(source, assignments)


@pytest.mark.parametrize(
    ("settings", "bots", "games", "message"),
    [
        ({}, 1, 2, "2 to 10 players, not 1"),
        ({}, 11, 11, "2 to 10 players, not 11"),
        ({"partners": True}, 3, 4, "two bots or four"),
        ({"hand_size": 11}, 10, 10, "hand_size to 10 or less"),
        ({}, 2, 0, "1 to 1,000,000 games"),
        ({}, 2, -1, "1 to 1,000,000 games"),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(settings, bots, games, message):
    with pytest.raises(RulesError, match=message):
        Match("", make_rules(settings), ("bot",) * bots, games)


def test_games_are_rounded_up_to_a_multiple_of_the_players():
    match = Match("", Rules(), ("a", "b", "c"), 100)
    assert (match.games, match.boards, match.legs) == (102, 34, 3)
    assert [match.seating(leg) for leg in range(3)] == [(0, 1, 2), (2, 0, 1), (1, 2, 0)]


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf\r\n"])
def test_an_empty_file_is_not_taken_for_the_classic_rules(tmp_path, data):
    (tmp_path / "rules.toml").write_bytes(data)
    with pytest.raises(RulesError, match=r"rules\.toml: The rules file is empty"):
        load_rules(str(tmp_path / "rules.toml"))
