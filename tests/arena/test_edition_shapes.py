"""The engine has room for editions unlike any that it ships. Each test defines and plays one."""

from collections import Counter
from dataclasses import replace
from typing import Annotated

import pytest

from arena import COLORS, Card
from arena.bot.local import GameViews
from arena.editions import PRESETS, classic
from arena.engine.cards import Cards, define_color
from arena.engine.edition import Edition, Face, Preset
from arena.engine.events import ON_TURN
from arena.engine.journal import Announcement, Logged, Public, hidden_from, read_journal, redact
from arena.engine.moves import PASS, define_word
from arena.engine.play.opening import deal
from arena.engine.play.turn import pass_turn
from arena.engine.round import Phase, Round
from arena.records.log import decisions, log_lines
from arena.records.verify import read_log
from arena.rules import rule_set
from arena.training import action_mask, encode, observation_size
from tests.arena.local import house, play, wayward


@pytest.fixture
def played(monkeypatch, request):
    """Plays an edition, and checks at each decision what must hold under any rules."""

    def play_and_check(edition, players, **options):
        name = request.node.name
        monkeypatch.setitem(PRESETS, name, Preset(name, name, "", edition))
        preset = replace(rule_set.PRESET, choices=tuple(PRESETS))
        for module in ("rule_set", "reading"):
            monkeypatch.setattr(f"arena.rules.{module}.PRESET", preset)
        bots = [wayward, house("counter"), *[house("random")] * (players - 2)]
        record = play(bots, preset=name, rounds=3, **options)
        assert read_log(log_lines(record)).ranks() == record.ranks()
        views = None
        for game in decisions(record, 0):
            if game.over:
                break
            views = views or GameViews(game, record.match)
            round, view = game.round, views.view(game.round.seat)
            guess = view.sample()._round
            assert round.seat not in round.out
            assert (view.counts, view.draw_pile) == (round.counts, len(round.draw_pile))
            assert (guess.moves, len(guess.draw_pile)) == (round.moves, len(round.draw_pile))
            assert guess.edition_state == round.edition_state
            assert cards_in(guess) == cards_in(round) == Counter(edition.deck)
            assert encode(view).size == observation_size(view.rules, players)
            assert action_mask(view).sum() == len(view.moves)
        return game

    return play_and_check


def cards_in(round):
    held = [card for hand in round.hands for card in hand]
    return Counter([*round.draw_pile, *round.discards, *held, *(round.edition_secret or ())])


def test_a_fifth_colour(played):
    colors = (*COLORS, define_color("Z", "zinc", order=50))
    game = played(Edition(tuple(replace(f, colors=colors) for f in classic.CLASSIC.faces)), 2)
    moves = [each.move for each in read_journal("".join(game.journal)) if each.type == "play"]
    assert {move.card.color for move in moves} == {*colors, None}
    assert {move.color for move in moves} > {"Z", None}
    assert sorted([Card("W"), Card("Z1"), Card("B9")]) == ["B9", "Z1", "W"]
    assert Card("Z1").name == "zinc 1"


class DropOut(Logged):
    type = "test-out"
    words = "{seat} is out."
    seat: Public[int]

    def apply(self, table):
        table.aside += table.counts[self.seat]
        table.hands[self.seat], table.face_down[self.seat] = [], 0
        table.out |= {self.seat}


def test_players_who_drop_out_and_a_device_that_hides_their_cards(played):
    def eject(round):
        if len(round.others(round.player)) > 1:
            victim = round.after(round.player)
            round.edition_secret += tuple(round.hands[victim])
            round.announce(DropOut(victim))
        round.next_turn()

    def fill_device(round):
        round.edition_secret = tuple(round.draw_pile[: round.aside])
        del round.draw_pile[: round.aside]

    ejector = Face("WZ", "Wild Eject", order=91, points=50, copies=8, effect=eject)
    edition = Edition((*classic.CLASSIC.faces, ejector), set_secret=fill_device)
    game = played(edition, 5, seven_zero=True, jump_in=True)
    out = []
    for each in read_journal("".join(game.journal)):
        out = [] if each.type == "round" else out
        assert {getattr(each, "seat", None), getattr(each, "target", None)}.isdisjoint(out)
        out += [each.seat] if each.type == "test-out" else []
    assert out


class Gamble(Logged):
    type = "gamble"
    words = "{seat} gambles."
    seat: Public[int]

    def apply(self, table):
        table.edition_state = (table.edition_state or 0) + 1


def test_a_question_and_a_move_of_its_own_with_public_state(played):
    gamble = define_word("gamble")

    def settle(round, move):
        if move == gamble:
            round.announce(Gamble(round.seat))
            round.draw(round.seat, round.edition_state, ON_TURN)
        round.next_turn()

    phase = Phase("gamble", lambda round: (gamble, PASS), settle, Round.next_turn)
    ask = Face("WG", "Wild Gamble", 93, 50, 8, effect=lambda r: r.ask(r.after(r.player), phase))
    game = played(Edition((*classic.CLASSIC.faces, ask), phases=(phase,), words=(gamble,)), 2)
    last_round = "".join(game.journal).rpartition(";round ")[2]
    assert game.round.edition_state == last_round.count("gamble ") > 0


class TwoSided(Card):
    """Equal to its front, which is all that the rules of play look at."""

    __slots__ = ("back",)


class Backs(Announcement):
    type = "test-backs"
    seat: Public[int]
    cards: Annotated[Cards | None, hidden_from("seat")]


def test_two_sided_cards_whose_backs_only_the_other_players_see(played):
    def with_back(front, back):
        fields = {name: getattr(front, name) for name in Card.__slots__}
        return TwoSided._build(str(front), **fields, back=back)

    def pair_and_deal(rulebook, chance):
        backs = chance.shuffled("pair", rulebook.deck)
        return deal(replace(rulebook, deck=tuple(map(with_back, rulebook.deck, backs))), chance)

    def draw_and_show_backs(round):
        round.draw(round.seat, 1, ON_TURN)
        backs = sorted(card.back for card in round.hands[round.seat])
        round.announce(Backs(round.seat, tuple(backs)))
        pass_turn(round)

    edition = Edition(classic.CLASSIC.faces, deal=pair_and_deal, draw=draw_and_show_backs)
    game = played(edition, 3)
    round = game.round
    cards = [*round.discards, *round.draw_pile, *(card for hand in round.hands for card in hand)]
    assert Counter(card.back for card in cards) == Counter(edition.deck)
    seen = [each for each in read_journal(redact("".join(game.journal), 0)) if type(each) is Backs]
    assert {(each.seat, each.cards is None) for each in seen} == {(0, True), (1, False), (2, False)}


def test_an_edition_may_give_a_shared_card_other_points(played):
    faces = tuple(replace(face, points=1) for face in classic.CLASSIC.faces)
    round = played(Edition(faces), 2).round
    assert round.points == sum(round.counts) > 0
    assert Card("W").points == 50


def test_faces_that_clash_are_refused():
    with pytest.raises(ValueError, match="RS already stands for red Skip"):
        Face("S", "Swap", order=92, points=0, copies=1)
    with pytest.raises(ValueError, match="Two faces have the order 10"):
        Edition((classic.SKIP, Face("ZZ", "Snooze", order=10, points=0, copies=1)))
    with pytest.raises(ValueError, match="order of rose is already in use"):
        define_color("R", "rose", order=51)
