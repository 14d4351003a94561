"""The classic deck of 108 cards."""

from typing import Final

from arena.engine.cards import print_cards
from arena.engine.challenge import deal_four, plus_four
from arena.engine.edition import Edition, Face
from arena.engine.effects import deal_two, open_with_reverse, plus_two, reverse, skip

ZERO: Final = Face(print_cards("0", "0", points=0), copies=1)
NUMBERS: Final = tuple(Face(print_cards(str(n), str(n), points=n), copies=2) for n in range(1, 10))
SKIP: Final = Face(print_cards("S", "Skip", points=20), 2, skip, as_opening_card=skip)
REVERSE: Final = Face(
    print_cards("R", "Reverse", points=20), 2, reverse, as_opening_card=open_with_reverse
)
PLUS_TWO: Final = Face(
    print_cards("+2", "+2", points=20), 2, plus_two, as_opening_card=plus_two, as_last_card=deal_two
)
WILD: Final = Face(print_cards("W", "Wild", points=50), copies=4)
PLUS_FOUR: Final = Face(
    print_cards("W+4", "Wild +4", points=50), 4, plus_four, as_last_card=deal_four
)

CLASSIC: Final = Edition((ZERO, *NUMBERS, SKIP, REVERSE, PLUS_TWO, WILD, PLUS_FOUR))
