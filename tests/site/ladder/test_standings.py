from datetime import timedelta

import pytest
from django.utils import timezone

from arena.evaluation.win_rate import WinRate
from tests.site.factories import make_league, make_match, make_user, make_version
from tests.site.ladder.scripted import finish
from uno_arena.ladder.history import head_to_head, rating_history, skill_of
from uno_arena.ladder.models import Ladder, Rating
from uno_arena.ladder.results import apply_results
from uno_arena.ladder.standings import standing_of, standings


def rated(league, name, mu, sigma=0.2, games=600, owner=None):
    version = make_version(league, owner, name)
    Rating.objects.create(version=version, mu=mu, sigma=sigma, games=games)
    return version


def shown(page):
    return [(row.rank, row.version.bot.name) for row in page.items]


def test_the_order_is_by_mu_less_three_sigma(league):
    rated(league, "lucky", 33, sigma=2, games=100)
    rated(league, "proven", 28)
    make_version(league, name="new")
    make_version(league, name="gone", status="retired")
    page = standings(league)
    assert shown(page) == [(1, "proven"), (2, "lucky"), (3, "new")]
    assert [(row.games, row.provisional) for row in page.items] == [
        *((600, False), (100, True), (0, True))
    ]


def test_neighbours_too_close_to_call_are_marked_across_pages(league):
    for name, mu in (("a", 30), ("b", 25.1), ("c", 25), ("d", 20)):
        rated(league, name, mu)
    rows = standings(league, 0, 2).items + standings(league, 2, 2).items
    assert [(row.close_above, row.close_below) for row in rows] == [
        *((False, False), (False, True), (True, False), (False, False))
    ]


def test_a_page_past_the_end_is_empty(league):
    rated(league, "a", 25)
    page = standings(league, offset=10**30)
    assert (page.items, page.count) == ([], 1)


def test_a_search_keeps_the_true_ranks(league):
    rated(league, "first", 30)
    rated(league, "Needle", 25)
    rated(league, "third", 20, owner=make_user("needles"))
    assert shown(standings(league, search="needle")) == [(2, "Needle"), (3, "third")]
    assert standings(league, search="%\0").count == 0


def test_a_page_takes_three_queries(league, django_assert_num_queries):
    for index in range(12):
        rated(league, f"bot{index}", index)
    with django_assert_num_queries(3):
        assert len({str(row.version.bot.entrant) for row in standings(league).items}) == 12


def test_one_versions_standing_is_its_row_of_the_ladder(league):
    versions = [rated(league, name, 25) for name in "abc"] + [make_version(league)]
    assert [standing_of(version) for version in versions] == standings(league).items
    assert standing_of(make_version(league, status="retired")) is None


def test_movement_is_against_the_ranks_before_the_latest_results(league):
    top, low = rated(league, "top", 26, sigma=2), rated(league, "low", 25, sigma=2)
    new = make_version(league, name="new")
    finish(make_match(league, [top, low], games=20), ranks=(1, 0))
    apply_results(league)
    assert [standing_of(version).movement for version in (low, top, new)] == [1, -1, None]

    Ladder.objects.update(ranks_noted_at=timezone.now() - timedelta(hours=1))
    finish(make_match(league, [top, low]), ranks=(1, 0))
    apply_results(league)
    assert standing_of(low).movement == 0


def test_history_spans_versions_and_is_thinned_to_end_on_the_latest(league, owner):
    rival = make_version(league)
    for _ in range(2):
        version = make_version(league, owner, "mine")
        for _ in range(4):
            finish(make_match(league, [version, rival]))
    apply_results(league)
    points = rating_history(version.bot)
    assert [(p.version_number, p.games) for p in points] == [
        (number, games) for number in (1, 2) for games in (4, 8, 12, 16)
    ]
    assert points[-1].skill == skill_of(version)[0]
    assert rating_history(version.bot, most=3) == points[1::3]


def test_head_to_head_counts_who_finished_ahead_and_skips_spare_seats(db):
    league = make_league(players=4)
    a, b, c = (make_version(league, name=name) for name in "abc")
    finish(make_match(league, [c, a, b, c], fillers=[3]), ranks=(0, 2, 3, 1))
    finish(make_match(league, [a, c, b, c], games=8, fillers=[1, 3]), ranks=(1, 2, 0, 3))
    apply_results(league)
    assert [(r.opponent, r.rate) for r in head_to_head(a)] == [
        *((b, WinRate(4, 12)), (c, WinRate(0, 4)))
    ]


@pytest.mark.parametrize(
    ("wins", "games", "interval"),
    [(50, 100, (0.4038, 0.5962)), (0, 10, (0, 0.2775)), (10, 10, (0.7225, 1)), (0, 0, (0, 1))],
)
def test_a_win_rates_interval_is_wilsons(wins, games, interval):
    assert WinRate(wins, games).interval == pytest.approx(interval, abs=1e-4)
