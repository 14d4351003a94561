"""Applies a journal to a seat's own `Table`, faster than its announcements do one by one.

Nearly every entry is a play, a draw or a pass. The reader applies those itself, and writes what
they all change to the table only once. It leaves any other to its announcement, so it serves every
edition. It touches only Python's own objects.
"""

from typing import Any, Final

import cython

ANY_OTHER: Final = 0
A_PLAY: Final = 1
A_DRAW: Final = 2
A_PASS: Final = 3

MOST_ENTRIES: Final = 8192


@cython.final
@cython.cclass
class Entry:
    """An announcement, with the fields that the reader needs taken out."""

    announcement: object
    kind: cython.int
    seat: object
    move: object
    card: object
    color: object
    count: object
    cards: object

    def __cinit__(self, announcement: Any) -> None:
        self.announcement = announcement
        if announcement.type == "play":
            self.kind, self.seat, self.move = A_PLAY, announcement.seat, announcement.move
            self.card = announcement.move.card
            self.color = announcement.move.card.color or announcement.move.color
        elif announcement.type == "draw":
            self.kind, self.seat = A_DRAW, announcement.seat
            self.count, self.cards = announcement.count, announcement.cards
        elif announcement.type == "pass":
            self.kind = A_PASS


@cython.final
@cython.cclass
class Reader:
    """`read_entry` makes the announcement for an entry's text."""

    read_entry: Any
    entries: dict[str, Entry]

    def __cinit__(self, read_entry: Any) -> None:
        self.read_entry, self.entries = read_entry, {}

    def read(self, table: Any, journal: str) -> None:
        # What the table has yet to be told: the turns that ended, and the latest play.
        turns: cython.long = 0
        play: Entry | None = None
        color = previous_color = cards_left = None
        hands, face_down = table.hands, table.face_down
        for text in journal.split(";"):
            if not text:
                continue
            entry: Entry = entry_for(self, text)
            if entry.kind == A_PLAY:
                previous_color = table.color if play is None else color
                cards_left = lay_on(table, entry, hands[entry.seat], face_down)
                play, color = entry, entry.color
                turns += 1
            elif entry.kind == A_PASS:
                turns += 1
            elif entry.kind == A_DRAW and entry.cards is None:
                face_down[entry.seat] += entry.count
            elif entry.kind == A_DRAW:
                hands[entry.seat] += entry.cards
            else:
                bring_up_to_date(table, turns, play, previous_color, cards_left)
                turns, play = 0, None
                entry.announcement.apply(table)  # type: ignore[attr-defined]
                hands, face_down = table.hands, table.face_down
        bring_up_to_date(table, turns, play, previous_color, cards_left)


@cython.cfunc
def entry_for(reader: Reader, text: str) -> Entry:
    entry = reader.entries.get(text)
    if entry is None:
        if len(reader.entries) >= MOST_ENTRIES:
            reader.entries.clear()
        entry = reader.entries[text] = Entry(reader.read_entry(text))
    return entry


@cython.cfunc
def lay_on(table: Any, play: Entry, hand: Any, face_down: Any) -> Any:
    """Moves the card from the hand to the discards, and returns how many that leaves."""
    hidden = face_down[play.seat]
    if hidden and play.card not in hand:
        face_down[play.seat] = hidden = hidden - 1
        table.discards.append(play.card)
    else:
        table.discards.append(hand.pop(hand.index(play.card)))
    return len(hand) + hidden


@cython.cfunc
def bring_up_to_date(
    table: Any, turns: cython.long, play: Entry | None, previous_color: Any, cards_left: Any
) -> object:
    if turns:
        table.turns += turns
        table.idle_turns = 0
    if play is not None:
        table.player, table.played = play.seat, play.move
        table.previous_color, table.color = previous_color, play.color
        table.cards_left, table.cards_tucked = cards_left, 0
    return None
