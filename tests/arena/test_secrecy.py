"""A bot never learns a hidden card: not from an event, and not from the shape of its batches."""

import random
from dataclasses import replace
from itertools import count

import pytest

import arena.referee.match
import arena.referee.running
from arena.bot.local import GameViews
from arena.engine.journal import redact
from arena.engine.play.opening import deal
from arena.records.log import decisions
from arena.records.record import Record
from arena.referee.leg import briefing, play_leg
from arena.rules import rulebook_for
from tests.arena.local import new_match, seat_bots
from tests.arena.scenario import deal as rig

SPY = 0


def careless(view):
    """Forgets calls and draws by choice, but never challenges or flips: those reveal hands."""
    moves = [move for move in view.moves if move != "challenge" and move[1:2] != "F"]
    move = moves[0] if view.rng.random() < 0.8 else view.rng.choice(moves)
    return move.removesuffix("!") if view.rng.random() < 0.3 else move


def repeating(games):
    """Repeats the public moves of `games`, whatever else it now holds."""

    def play(view):
        event = games[view.game][len(view.events)]
        kind = view.phase if view.phase in ("jump", "shed") else "play"
        if event.seat == view.seat and event.type == kind and view.phase != "uno":
            return event.move
        if event.seat == view.seat and event.type == "color":
            return f"color:{event.color}"
        if event.seat == view.seat and event.type in view.moves:
            return event.type
        return next(move for move in ("pass", "accept", "draw") if move in view.moves)

    return play


def exchanging(games, by_color):
    """Deals as before, then exchanges the cards of every kind that the spy never sees."""
    boards = count()

    def deal_again(rulebook, chance):
        hands, pile = deal(rulebook, chance)
        board = next(boards)
        seen = {*hands[SPY], *pile[-8:]}
        seen |= {card for event in games[board] for card in (event.card, *(event.cards or ()))}
        places = [(cards, at) for cards in (*hands, pile) for at in range(len(cards))]
        rng = random.Random(board)
        for color in ("R", "Y", "G", "B", None) if by_color else ("any",):
            hidden = [
                (cards, at)
                for cards, at in places
                if cards[at] not in seen and color in ("any", cards[at].color)
            ]
            others = rng.sample([cards[at] for cards, at in hidden], len(hidden))
            for (cards, at), card in zip(hidden, others, strict=True):
                cards[at] = card
        return hands, pile

    return deal_again


@pytest.mark.parametrize(
    ("players", "boards", "preset"),
    [
        (2, 6, "classic"),
        (2, 80, "classic"),
        (4, 40, "classic"),
        (2, 40, "house"),
        (3, 80, "house"),
        (3, 40, "attack"),
        (3, 40, "h2o"),
        (2, 80, "frozen"),
        (3, 20, "jurassic"),
        (3, 20, "blast"),
        (2, 40, "choo-choo"),
        (3, 20, "dare"),
        (3, 20, "spongebob"),
        (3, 20, "flip"),
    ],
)
def test_batches_do_not_change_when_hidden_cards_are_exchanged(
    players, boards, preset, monkeypatch
):
    match = new_match(players, players * boards, preset=preset, rounds=1, hand_size=5)
    before = seat_bots(match, 0, [careless] * players)
    record = Record(match, play_leg(match, 0, before))
    games = []
    for index in range(boards):
        *_, game = decisions(record, index)
        games.append(GameViews(game, match).view(SPY).events)

    # A Discard All shows every card of its colour, so with those colours must stay put.
    deal_again = exchanging(games, by_color=preset in ("attack", "jurassic", "blast"))
    rulebook = replace(rulebook_for(match.rules, players), deal=deal_again)
    monkeypatch.setattr(arena.referee.match, "rulebook_for", lambda rules, players: rulebook)
    # Only the plain engine can be dealt other cards. Its batches must equal the kernel's too.
    monkeypatch.setattr(arena.referee.running, "load_kernel", lambda: None)
    after = seat_bots(match, 0, [careless] + [repeating(games)] * (players - 1))
    play_leg(match, 0, after)

    assert after[1].batches != before[1].batches
    assert after[SPY].batches == before[SPY].batches


def test_a_sandbox_is_never_sent_the_seed():
    match = new_match(2, seed="the-secret-seed")
    bots = seat_bots(match, 0, [careless] * 2)
    play_leg(match, 0, bots)
    assert b"secret" not in briefing(match, 0, 0) + b"".join(bots[0].batches)


def test_a_bluff_and_a_fair_plus_four_look_the_same_to_the_next_player():
    bluff, fair = (rig([f"W+4 {card} B1", "Y1 Y2"], top="R5") for card in ("R1", "G1"))
    for table in (bluff, fair):
        table.play("W+4:G")
    assert redact("".join(bluff.journal), 1) == redact("".join(fair.journal), 1)
    assert type(bluff.view(1).events[-1].move) is str
