import random
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from tests.site.factories import make_league, make_match, make_version
from tests.site.ladder.scripted import finish, run_until_idle
from uno_arena.bots.lifecycle import restore, retire
from uno_arena.ladder import refit as refitting
from uno_arena.ladder.history import rating_changes, skill_of
from uno_arena.ladder.models import Ladder, Rating, RatingChange
from uno_arena.ladder.rater import rate_match
from uno_arena.ladder.refit import is_fitted, leagues_to_refit, refit
from uno_arena.ladder.results import apply_results, rebuild, rewind
from uno_arena.ladder.scheduling import schedule
from uno_arena.ladder.season import seal
from uno_arena.ladder.skill import Skill
from uno_arena.ladder.standings import standing_of, standings
from uno_arena.matches.models import Seat
from uno_arena.workflows.rulings import disqualify, void_result


def duel(one, other, wins, losses):
    match = make_match(one.league, [one, other], games=wins + losses)
    return finish(match, ranks=[(0, 1)] * wins + [(1, 0)] * losses)


def three(league):
    a, b, c = (make_version(league, name=name) for name in "abc")
    matches = [duel(a, b, 10, 10), duel(a, c, 18, 2), duel(b, c, 8, 12)]
    apply_results(league)
    return a, b, c, matches


def table(league):
    return [(row.version.bot.name, row.skill) for row in standings(league).items]


def history(**where):
    changes = RatingChange.objects.filter(**where).order_by("order", "version")
    return [(each.match_id, each.before, each.after, each.games) for each in changes]


def test_the_standings_are_the_same_in_whatever_order_the_matches_ended(league):
    three(league)
    other = make_league()
    a, b, c = (make_version(other, name=name) for name in "abc")
    duel(c, b, 12, 8), duel(c, a, 2, 18), duel(b, a, 10, 10)
    apply_results(other)
    assert table(other) == table(league)


def test_wins_against_a_bot_stop_counting_when_it_leaves_and_count_again_when_it_is_back(league):
    a, b, c, _ = three(league)
    before, last_of_c = table(league), skill_of(c)
    retire(c.uploaded_by, c)
    apply_results(league)
    row = standing_of(a)
    assert row.skill.mu == pytest.approx(standing_of(b).skill.mu)
    assert (row.games, row.counted_games, row.wins, row.losses) == (40, 20, 28, 12)
    assert skill_of(c) == last_of_c
    restore(c.uploaded_by, c)
    apply_results(league)
    assert table(league) == before


def test_a_rebuild_gives_every_version_the_same_fit(league):
    *_, c, _ = three(league)
    retire(c.uploaded_by, c)
    apply_results(league)
    before = list(Rating.objects.order_by("pk").values()), history()
    rebuild(league)
    assert (list(Rating.objects.order_by("pk").values()), history()) == before


def test_a_ruling_on_other_bots_leaves_a_retired_version_its_rating_and_history(league):
    *_, c, matches = three(league)
    retire(c.uploaded_by, c)
    before = skill_of(c), history(version=c)
    void_result(league.created_by, matches[0], "A test.")
    assert (skill_of(c), history(version=c)) == before


def test_a_retired_version_loses_what_it_gained_in_a_void_match(league):
    a, _, c, _ = three(league)
    before = skill_of(c)
    gift = duel(c, a, 20, 0)
    apply_results(league)
    retire(c.uploaded_by, c)
    assert skill_of(c)[0].mu > before[0].mu + 1
    void_result(league.created_by, gift, "Thrown.")
    assert skill_of(c) == before


def test_a_version_whose_only_games_are_struck_out_loses_its_fit(league):
    a, b = make_version(league), make_version(league)
    match = duel(a, b, 9, 1)
    apply_results(league)
    retire(b.uploaded_by, b)
    void_result(league.created_by, match, "A test.")
    assert skill_of(a) == skill_of(b) == (Skill(), 0)


def test_a_crash_gives_the_opponent_nothing_and_its_games_are_made_up(league):
    a, b, c, _ = three(league)
    before = skill_of(b)[0], skill_of(c)[0], skill_of(a)[0].mu
    Seat.objects.filter(match=duel(a, b, 0, 20), version=a).update(failure="crash")
    apply_results(league)
    assert (skill_of(b)[0], skill_of(c)[0]) == before[:2]
    assert skill_of(a)[0].mu < before[2] - 1
    assert [standing_of(version).counted_games for version in (a, b)] == [60, 40]


def test_a_large_field_is_fitted_in_the_background_with_a_rest_between(league, large):
    a, b, *_ = three(league)
    unfitted = skill_of(a)
    assert not is_fitted(league)
    assert leagues_to_refit() == [league]
    assert (refit(league), refit(league), is_fitted(league)) == (True, False, True)
    assert skill_of(a) != unfitted

    assert Ladder.objects.get().next_refit_at is not None
    Ladder.objects.update(next_refit_at=timezone.now() + timedelta(minutes=1))
    duel(a, b, 2, 2)
    apply_results(league)
    assert leagues_to_refit() == []
    Ladder.objects.update(next_refit_at=timezone.now())
    assert leagues_to_refit() == [league]


def test_a_fit_is_made_outside_any_transaction_and_dropped_if_a_result_is_taken_back(
    league, large, monkeypatch
):
    three(league)
    before = table(league)
    fit_field, depth = refitting.fit_field, len(connection.atomic_blocks)

    def overtaken(*args):
        assert len(connection.atomic_blocks) == depth
        rewind(league, 3)
        return fit_field(*args)

    monkeypatch.setattr(refitting, "fit_field", overtaken)
    assert not refit(league)
    apply_results(league)
    assert table(league) == before


def test_trueskill_goes_on_from_the_last_fit(league, large):
    a, b, *_ = three(league)
    refit(league)
    fitted = [skill_of(a)[0], skill_of(b)[0]]
    match = duel(a, b, 3, 7)
    apply_results(league)
    expected = rate_match(fitted, match.game_ranks())
    assert [skill_of(a)[0], skill_of(b)[0]] == expected
    assert [rating_changes(match)[each.pk].before for each in (a, b)] == fitted


def test_a_fit_keeps_a_result_that_was_applied_while_it_ran(league, large, monkeypatch):
    a, b, c, _ = three(league)
    refit(league)
    duel(b, c, 12, 8)
    apply_results(league)
    fit_field, made = refitting.fit_field, {}

    def overtaken(*args):
        made["fit"] = fit_field(*args)
        made["skills"] = [made["fit"].skills[each.pk] for each in (a, b)]
        made["match"] = duel(a, b, 1, 9)
        apply_results(league)
        return made["fit"]

    monkeypatch.setattr(refitting, "fit_field", overtaken)
    assert refit(league)
    assert not is_fitted(league)
    expected = rate_match(made["skills"], made["match"].game_ranks())
    for version, played, fitted, updated in zip(
        (a, b), (50, 70), made["skills"], expected, strict=True
    ):
        skill, games = skill_of(version)
        # The match's evidence is added to the fit, which comes close to rating it again.
        assert abs(skill.mu - updated.mu) < abs(fitted.mu - updated.mu) / 4
        assert skill.sigma < fitted.sigma
        assert (rating_changes(made["match"])[version.pk].after, games) == (skill, played)


def test_a_match_that_was_being_rated_when_a_fit_was_stored_is_rated_again(
    league, large, monkeypatch
):
    a, b, *_ = three(league)
    match, fitted = duel(a, b, 3, 7), []

    def overtaken(before, games):
        if refit(league):
            fitted.extend(skill_of(each)[0] for each in (a, b))
        return rate_match(before, games)

    monkeypatch.setattr("uno_arena.ladder.results.rate_match", overtaken)
    apply_results(league)
    assert [skill_of(a)[0], skill_of(b)[0]] == rate_match(fitted, match.game_ranks())


def test_a_small_fields_result_is_stored_with_its_fit_or_not_at_all(league, monkeypatch):
    a, b, *_ = three(league)
    before = skill_of(a)
    duel(a, b, 9, 1)

    def killed(*_):
        monkeypatch.undo()
        raise MemoryError

    monkeypatch.setattr(refitting, "fit_field", killed)
    with pytest.raises(MemoryError):
        apply_results(league)
    assert skill_of(a) == before
    assert (apply_results(league), is_fitted(league), skill_of(a)[1]) == (1, True, 50)


def test_an_ended_season_is_fitted_again_only_after_a_ruling(league, large):
    a, b, c, _ = three(league)
    refit(league)
    seal(league)
    assert leagues_to_refit() == []
    disqualify(league.created_by, c.bot, "Copied.")
    assert leagues_to_refit() == [league]
    assert refit(league)
    assert skill_of(a)[0].mu == pytest.approx(skill_of(b)[0].mu)


def test_a_season_that_ended_with_no_fit_never_gets_one(league, large):
    three(league)
    seal(league)
    before = table(league)
    rebuild(league)
    assert (leagues_to_refit(), refit(league), table(league)) == ([], False, before)


#: As measured between a bot that always bluffs, one that never challenges, and one that does.
STYLES = {
    ("bluffer", "trusting"): 0.67,
    ("trusting", "doubting"): 0.58,
    ("doubting", "bluffer"): 0.56,
}


def test_two_uploads_of_a_bluffer_agree_after_a_trusting_field_turns_to_doubt(db):
    league, rng = make_league(game_budget=600), random.Random(0)

    def upload(*names):
        versions = [make_version(league, name=name) for name in names]
        while apply_results(league) | len(schedule(league, workers=1)):
            for match in league.matches.pending():
                pair = tuple(seat.version.bot.name.split("-")[0] for seat in match.seats.all())
                rate = STYLES.get(pair, 1 - STYLES.get(pair[::-1], 0.5))
                wins = [rng.random() < rate for _ in range(match.games)]
                finish(match, ranks=[(0, 1) if won else (1, 0) for won in wins])
        return versions

    old, *trusting = upload("bluffer", "trusting-1", "trusting-2", "trusting-3")
    among_the_trusting, _ = skill_of(old)
    upload("doubting-1", "doubting-2", "doubting-3")
    for version in trusting:
        retire(version.uploaded_by, version)
    upload()
    assert all(row.counted_games >= 600 for row in standings(league).items)
    (new,) = upload("bluffer")

    now, _ = skill_of(new)
    assert now.too_close_to_call(skill_of(old)[0])
    assert not now.too_close_to_call(among_the_trusting)


def test_an_old_bot_plays_again_when_most_of_the_field_came_after_it(db):
    league = make_league(games_per_match=20, placing_games=80, game_budget=80)
    old, older, new, newer = (make_version(league) for _ in range(4))
    duel(old, older, 40, 40), duel(new, newer, 40, 40)
    apply_results(league)
    assert [standing_of(each).due_fresh_games for each in (old, new)] == [True, False]
    run_until_idle(league)
    assert standing_of(old).games >= 120
    assert not any(row.due_fresh_games for row in standings(league).items)
