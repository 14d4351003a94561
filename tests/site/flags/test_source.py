"""A bot's source fingerprints survive a disguise, and no source is too hostile to read."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.bundle import Bundle
from tests.commands import ROOT
from tests.site.flags.cheats import entry, source_of
from uno_arena.flags.detection.index import without
from uno_arena.flags.detection.public import public_fingerprints
from uno_arena.flags.detection.source import fingerprints, shared_passages
from uno_arena.flags.detection.statements import MOST_BYTES, MOST_TOKENS, read_statements
from uno_workbench.lessons import LESSONS, source_after


def bundle(source):
    return Bundle({"bot.py": source.encode()}, "bot.py")


def prints(source):
    return set(fingerprints(bundle(source)).tolist())


def test_names_comments_layout_annotations_and_order_change_nothing():
    assert prints(source_of("chain")) == prints(source_of("chain-renamed"))
    assert len(prints(source_of("chain"))) > 100


def test_nor_do_numbers_messages_or_a_split_into_files():
    one = 'x = max(a, b) * 2.5e-3\nraise ValueError("something is wrong", x)\n'
    files = {
        "bot.py": b"import lib\nraise ValueError(\n  'another message here',\n  y,\n)",
        "lib/a.py": b"y = max(p, \\\n q) * 7; pass",
        "notes.txt": b"this is + not [code] at all",
    }
    assert set(fingerprints(Bundle(files, "bot.py")).tolist()) == prints(one)


@pytest.mark.parametrize(
    "other", ["a = b.hand[c] - b", "a = b.moves[c] + b", "a = b.hand[c] + c", "a = b.hand['S'] + b"]
)
def test_what_a_statement_does_still_counts(other):
    assert prints(other) != prints("a = b.hand[c] + b")


def test_all_that_authors_are_given_is_public():
    tutorial = (
        (ROOT / "docs/authors/tutorial.md")
        .read_text("utf-8")
        .split("```python\n")[1]
        .split("```")[0]
    )
    example = next((ROOT / "examples").rglob("*.py")).read_text("utf-8")
    lessons = map(source_after, LESSONS)
    for source in (source_of("starter-a"), source_of("counter-a"), tutorial, example, *lessons):
        assert not len(without(fingerprints(bundle(source)), public_fingerprints()))
    assert len(without(fingerprints(entry("chain").bundle), public_fingerprints())) > 100


def test_passages_pair_a_function_with_its_moved_and_renamed_copy():
    one, other = source_of("chain"), source_of("chain-renamed")
    passages = shared_passages(bundle(one), bundle(other), prints(one))

    def partner(line):
        number = next(n for n, text in enumerate(one.split("\n"), 1) if line in text)
        right = next(right for left, right in passages if left.first <= number <= left.last)
        return "\n".join(other.split("\n")[right.first - 1 : right.last])

    assert "1 + follow(d, d.color" in partner("1 + longest(other")
    assert "'challenge' if state.counts" in partner('"challenge" if view.counts')


@pytest.mark.parametrize(
    "piece", ["(", ")", "'", '"""', "'\\", "\\", "#", "\n", " ", "1e", "a", "a.", "if x:", "\0"]
)
def test_only_so_much_of_a_hostile_source_is_read(piece):
    source = piece * (MOST_BYTES // len(piece) + 1) + "\nunread = max(1, 2)"
    tokens = [token for each in read_statements(bundle(source)) for token in each.tokens]
    assert len(tokens) <= MOST_TOKENS
    assert "max" not in tokens


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.binary(max_size=40) | st.text("ab1 .,:;=()[]'\"\\#\n@é", max_size=40).map(str.encode))
def test_any_bytes_can_be_read(source):
    for statement in read_statements(Bundle({"bot.py": source}, "bot.py")):
        assert 1 <= statement.first_line <= statement.last_line <= source.count(b"\n") + 1
