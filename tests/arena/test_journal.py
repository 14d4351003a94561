"""An event's declaration is all that decides who sees each of its fields."""

from typing import Annotated

import pytest

from arena import Card
from arena.engine.cards import Cards
from arena.engine.journal import (
    DECLARED,
    EVERYONE,
    Announcement,
    Public,
    hidden_from,
    read_journal,
    redact,
    seen_by,
)

CARDS = (Card("R5"), Card("W+4"))


class Whisper(Announcement):
    type = "test-whisper"
    seat: Public[int]
    target: Public[int]
    own: Annotated[Cards | None, seen_by("seat")]
    shared: Annotated[Cards | None, seen_by("seat", "target")]
    backs: Annotated[Cards | None, hidden_from("seat")]


@pytest.mark.parametrize("cards", [CARDS, ()])
def test_each_seat_reads_exactly_the_fields_that_are_meant_for_it(cards):
    for seat in range(10):
        for target in set(range(10)) - {seat}:
            text = Whisper(seat, target, cards, cards, cards).text
            for reader in range(10):
                [seen] = read_journal(redact(text, reader))
                assert seen.own == (cards if reader == seat else None)
                assert seen.shared == (cards if reader in (seat, target) else None)
                assert seen.backs == (None if reader == seat else cards)


def test_what_is_hidden_leaves_no_trace_in_the_text():
    texts = {redact(Whisper(0, 1, cards, cards, ()).text, 2) for cards in (CARDS, CARDS[:1], ())}
    assert texts == {"test-whisper 0 1 ? ?? [!0:];"}


@pytest.mark.parametrize("annotation", [Cards, Cards | None, Annotated[Cards, "a note"], "Cards"])
def test_a_field_with_no_stated_audience_is_refused(annotation):
    body = {"type": "test-careless", "__annotations__": {"cards": annotation}}
    with pytest.raises(TypeError, match=r"Careless\.cards doesn't say who may see it"):
        type("Careless", (Announcement,), body)
    assert "test-careless" not in DECLARED


def test_a_type_is_declared_once():
    with pytest.raises(TypeError, match="'draw' of Again is already in use"):
        type("Again", (Announcement,), {"type": "draw"})


def test_only_these_events_show_cards_to_everyone():
    shown = {
        kind
        for kind, declared in DECLARED.items()
        if declared.__module__.startswith("arena.")
        for name, audience in declared.audiences.items()
        if audience is EVERYONE and name in ("card", "cards", "hands", "move")
    }
    assert shown == {"flip", "play", "jump", "shed", "discard", "end", "turn-over", "reveal"}
