"""Builds a `Rulebook`, so that no turn has to check which options are on."""

from collections.abc import Iterable

from arena.engine.cards import Card
from arena.engine.edition import Edition, Face
from arena.engine.events import ON_TURN, Draw, Play
from arena.engine.moves import Move, Moves, parse_move
from arena.engine.options import Options
from arena.engine.play.calling import RACE
from arena.engine.play.challenge import ANSWER
from arena.engine.play.jump_in import JUMP, invite_jumps
from arena.engine.play.opening import NAME_COLOR
from arena.engine.play.stacking import STACK, STACK_OR_CHALLENGE
from arena.engine.play.turn import DRAWN, draw_one, draw_until_playable
from arena.engine.round import Rulebook


def make_rulebook(edition: Edition, options: Options, players: int) -> Rulebook:
    """Builds the rulebook. It takes some milliseconds, so callers should cache the result."""
    faces = edition.faces_under(options)
    answer = STACK_OR_CHALLENGE if options.stacking else ANSWER
    phases = (edition.turn, DRAWN, RACE, answer, STACK, JUMP, NAME_COLOR, *edition.phases)
    seats = range(players)
    keeps_drawing = options.draw_until_playable and edition.draw is draw_one
    return Rulebook(
        options=options,
        players=players,
        deck=edition.deck,
        colors=edition.colors,
        sides=edition.sides,
        points=edition.points,
        points_when_out=edition.points_when_out,
        turn_limit=options.turn_limit and options.turn_limit * edition.turn_limit_factor(players),
        turn=edition.turn,
        phases={phase.name: phase for phase in phases},
        deal=edition.deal,
        set_secret=edition.set_secret,
        draw_in_turn=draw_until_playable if keeps_drawing else edition.draw,
        draw_penalty=edition.draw_penalty,
        after_draw=edition.after_draw,
        when_laid={card: face.when_laid for card, face in faces.items() if face.when_laid},
        effects={
            card: invite_jumps if options.jump_in and card.color else face.effect
            for card, face in faces.items()
        },
        own_effects={card: face.effect for card, face in faces.items()},
        opening_effects={
            card: face.as_opening_card for card, face in faces.items() if face.as_opening_card
        },
        last_effects={card: face.as_last_card for card, face in faces.items()},
        threats={card: face.threat for card, face in faces.items()},
        suits={
            None: frozenset(),
            **{each: frozenset(c for c in faces if c.color == each) for each in edition.colors},
        },
        matching={
            color: {
                top: frozenset(card for card in faces if card.matches(top, color))
                for top in faces
                if top.color in (color, None)
            }
            for color in edition.colors
        },
        plays=[[_plays(faces, seat, players, held) for held in range(4)] for seat in seats],
        bluffs={
            card: (_bluffs(card, face, options, False), _bluffs(card, face, options, True))
            for card, face in faces.items()
            if face.can_bluff
        },
        own_offers={card: face.offer for card, face in faces.items() if face.offer},
        common_offers=({}, {}),
        special_cards=frozenset(
            card
            for card, face in faces.items()
            if face.can_bluff or face.names_target or face.offer
        ),
        play_events=[_PlayEvents(seat) for seat in seats],
        draw_events=[{card: Draw(seat, 1, (card,), ON_TURN) for card in faces} for seat in seats],
    )


def ways_to_play(
    card: Card, face: Face, targets: Iterable[int], call: bool = False, bluff: bool = False
) -> Moves:
    """The card's plays by colour and then by target. With no `targets`, they name none."""
    namings = [f":{color}" for color in face.colors if not card.color] or [""]
    aims = [f">{target}" for target in targets if face.names_target] or [""]
    return tuple(parse_move(card + to + aim + "!" * call, bluff) for to in namings for aim in aims)


def _plays(faces: dict[Card, Face], seat: int, players: int, held: int) -> dict[Card, Moves]:
    others = [other for other in range(players) if other != seat and held > 1]
    return {card: ways_to_play(card, face, others, held == 2) for card, face in faces.items()}


def _bluffs(card: Card, face: Face, options: Options, call: bool) -> Moves:
    return ways_to_play(card, face, (), call, bluff=True) if options.challenge else ()


class _PlayEvents(dict[Move, Play]):
    """One seat's event for each play, made the first time that it is needed."""

    def __init__(self, seat: int) -> None:
        self._seat = seat

    def __missing__(self, move: Move) -> Play:
        # A bluff equals the fair play, and must look like it too.
        self[move] = event = Play(self._seat, parse_move(str(move), False))
        return event
