"""Reviews on the site: who may ask, what is kept, and what the pages make of them."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.test import Client
from django.utils import timezone

from arena import Move
from arena.rules import Rules
from tests.site.factories import make_league, make_match, make_version, play
from tests.site.jobs import do_all, start, waiting
from tests.site.web.reading import at, keeps_refreshing, text_of
from uno_arena.jobs.leases import MAX_ATTEMPTS
from uno_arena.jobs.models import Job
from uno_arena.jobs.work import StoppedError
from uno_arena.ladder.results import apply_results
from uno_arena.matches.records import expire_records
from uno_arena.reviews.models import Review
from uno_arena.reviews.summaries import games_to_learn_from

HTMX = {"HX-Request": "true"}
NOTATION = r"\b[RYGB](\d|\+2)\b|W\+4|W:"
DRAWER = """
def play(view):
    return "draw" if "draw" in view.moves and len(view.hand) < 4 else view.moves[0]
"""


@pytest.fixture
def version(league, owner):
    return make_version(league, owner, "magpie", source=DRAWER)


def test_a_visitor_asks_once_and_the_review_is_kept(client, match):
    page, ask = at("replay", match.pk, 1), at("review", match.pk, 1)
    assert "Review this game" in text_of(client.get(page))
    client.post(ask)
    client.post(ask)
    assert keeps_refreshing(client.get(page))
    assert client.get(ask, headers=HTMX).status_code == 204
    assert [each.queue for each in waiting(Job.Kind.REVIEW)] == ["matches"]
    assert do_all(Job.Kind.REVIEW) == 1
    assert client.get(ask, headers=HTMX)["HX-Refresh"] == "true"
    client.post(ask)
    assert do_all(Job.Kind.REVIEW) == 0
    assert "Chance to win" in text_of(Client().get(page))


def test_a_mistake_is_shown_before_its_move_with_the_moves_on_offer_and_a_test(client, match):
    client.post(at("review", match.pk, 1))
    do_all(Job.Kind.REVIEW)
    worst = next(each for each in Review.objects.get().judged.mistakes if each.move == "draw")
    page = client.get(at("replay", match.pk, 1, by=worst.seat, decision=worst.decision))
    shown = page.context["step"].number - 1
    (_, choices, *_), (following, *_) = page.context["lines"][shown : shown + 2]
    assert [choice.judgement for choice in choices] == [worst]
    assert following.sentence.startswith("magpie draws")
    assert worst.test in unescape(page.text)


def test_a_match_says_how_much_was_luck(client, match):
    part = at("match-review", match.pk)
    client.post(at("review", match.pk, 1))
    picked = text_of(client.get(part, headers=HTMX))
    assert "Review its first games" in picked
    client.post(part)
    assert "4 games still to be judged" in text_of(client.get(part, headers=HTMX))
    do_all(Job.Kind.REVIEW)
    (_, magpie, _), (_, heron, _) = client.get(part, headers=HTMX).context["bots"]
    seats = list(match.seats.all())
    assert magpie.margin == (seats[0].points - seats[1].points) / 4
    assert magpie.play == -heron.play < 0


def test_a_bots_page_gives_tested_advice_and_draws_an_example(client, league, version, rival):
    match = play(make_match(league, [version, rival], games=8, seed="a known seed"))
    apply_results(league)
    part = at("version-review", version.pk)
    assert part in client.get(at("bot", version.bot_id)).text
    client.post(part)
    do_all(Job.Kind.REVIEW)
    page = client.get(part, headers=HTMX)
    shown = text_of(page)
    assert "you draw or pass although you could play a card. Instead: Play a card" in shown
    assert not re.search(NOTATION, shown)

    game, picture = page.context["tips"][0][2][0]
    position, judged = picture.position, picture.judgement
    drawn = re.findall(r'data-card="([^"]+)"', page.text.partition("</dl>")[0])
    played = filter(None, (Move(judged.move).card, Move(judged.better).card))
    assert drawn == [*position.hand, position.top, *played]
    link = at("replay", match.pk, game.number, seat=judged.seat, decision=judged.decision)
    assert link in unescape(page.text)


def test_one_game_is_too_little_for_advice_but_shows_its_worst_mistakes(client, match, version):
    client.post(at("review", match.pk, 1))
    do_all(Job.Kind.REVIEW)
    shown = text_of(client.get(at("version-review", version.pk), headers=HTMX))
    assert "There is no advice yet" in shown
    assert "See it in the game" in shown


def test_a_bot_that_fails_is_told_to_fix_that_first(client, league, rival):
    broken = make_version(league, name="broken", source="def play(view):\n    return 1 / 0\n")
    match = play(make_match(league, [broken, rival], games=2))
    client.post(at("match-review", match.pk))
    do_all(Job.Kind.REVIEW)
    shown = text_of(client.get(at("match-review", match.pk), headers=HTMX))
    assert "Finished 200 points behind on average, mostly through weaker play" in shown
    assert "not allowed 6 times. It lost 2 games by forfeit" in shown
    replay = client.get(at("replay", match.pk, 1))
    assert "its code raised an error" in text_of(replay)
    assert any(choice.picture for _, choices, *_ in replay.context["lines"] for choice in choices)


def test_deals_lost_from_both_seats_are_reviewed_first(league, rival):
    even = make_version(league, source="def play(view):\n    return view.moves[-2]\n")
    match = play(make_match(league, [even, rival], games=20, seed="mixed"))
    apply_results(league)
    lost = [bool(ranks[0]) for ranks in match.game_ranks()]
    twice = [place for place in range(20) if lost[place] and lost[place ^ 1]]
    assert 0 < len(twice) < sum(lost)
    assert [place for _, place in games_to_learn_from(even.uploaded_by, even)][
        : len(twice)
    ] == twice[:6]


def test_no_loss_goes_first_in_a_match_that_repeats_no_deal(league, rival):
    even = make_version(league, source="def play(view):\n    return view.moves[-2]\n")
    match = play(make_match(league, [even, rival], games=20, seed="mixed", repeats_deals=False))
    apply_results(league)
    lost = [place for place, ranks in enumerate(match.game_ranks()) if ranks[0]]
    assert [place for _, place in games_to_learn_from(even.uploaded_by, even)] == lost[:6]


def test_the_hourly_limit_keeps_what_it_let_through(client, match, settings):
    settings.REVIEWS_PER_HOUR = 3
    assert "Too many reviews" in text_of(client.post(at("match-review", match.pk), follow=True))
    assert Review.objects.count() == 3


def test_only_a_log_that_the_reader_may_read_is_reviewed(client, league, match):
    secret = play(make_match(make_league(public=False, rules=Rules(rounds=1))))
    queued = make_match(league)
    asked = [(secret.pk, 1), (queued.pk, 1), (match.pk, 5)]
    assert [client.post(at("review", *each)).status_code for each in asked] == [404, 409, 404]
    assert not Review.objects.exists()


def test_a_bots_habits_leave_out_matches_that_the_reader_may_not_see(
    client, league, staff, version, rival
):
    hidden = play(make_match(league, [version, rival], staff_only=True, rated=False))
    client.force_login(staff)
    client.post(at("review", hidden.pk, 1))
    do_all(Job.Kind.REVIEW)
    part = at("version-review", version.pk)
    games = [each.get(part, headers=HTMX).context["totals"].games for each in (client, Client())]
    assert games == [1, 0]


def test_a_review_goes_with_its_record(client, match):
    client.post(at("review", match.pk, 1))
    expire_records(timezone.now() + timedelta(days=1))
    assert not Review.objects.exists()


def test_a_review_stops_when_its_worker_does(client, match):
    client.post(at("review", match.pk, 1))
    job = start(Job.Kind.REVIEW)
    job.stopped = True
    with pytest.raises(StoppedError):
        job.run(None)


def test_one_that_the_hosts_gave_up_on_can_be_asked_for_again(client, match):
    client.post(at("review", match.pk, 1))
    for _ in range(MAX_ATTEMPTS):
        assert Review.objects.get().is_pending
        start(Job.Kind.REVIEW).fail("No room.")
    assert "Review this game" in text_of(client.get(at("replay", match.pk, 1)))
    client.post(at("review", match.pk, 1))
    assert do_all(Job.Kind.REVIEW) == 1
