import pytest

from tests.site.factories import claim, make_league, make_match, make_version, play
from tests.site.ladder.scripted import finish, ratings
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError
from uno_arena.ladder import results
from uno_arena.ladder.history import rating_changes, skill_of
from uno_arena.ladder.models import RatingChange
from uno_arena.ladder.rater import rate_match
from uno_arena.ladder.results import apply_results, rebuild, rewind
from uno_arena.ladder.scheduling import schedule
from uno_arena.ladder.skill import Skill
from uno_arena.ladder.standings import is_rebuilding, standings
from uno_arena.matches.results import void_match
from uno_arena.workflows.rulings import disqualify, order_rebuild, reinstate, void_result

SCRIPT = [("ab", (0, 1)), ("bc", (0, 1)), ("ca", (0, 1)), ("ab", (1, 0)), ("cb", (0, 1))]


def stage(league, script):
    """Play and rate the script's matches, each between two bots with one-letter names."""
    versions = {name: make_version(league, name=name) for name in "abc"}
    matches = []
    for names, ranks in script:
        matches.append(finish(make_match(league, [versions[n] for n in names]), ranks=ranks))
        apply_results(league)
    return versions, matches


def as_if_only(script):
    league = make_league()
    stage(league, script)
    return ratings(league)


def test_a_refereed_match_is_rated_game_by_game(league, large):
    match = play(make_match(league, games=6))
    assert apply_results(league) == 1
    expected = rate_match([Skill(), Skill()], match.game_ranks())
    for seat, skill in zip(match.seats.all(), expected, strict=True):
        assert skill_of(seat.version) == (skill, 6)
        change = rating_changes(match)[seat.version_id]
        assert (change.before, change.after) == (Skill(), skill)


def test_a_result_is_applied_once(league):
    stage(league, SCRIPT)
    before = ratings(league)
    assert apply_results(league) == 0
    assert ratings(league) == before


def test_results_are_ordered_as_they_finish_not_as_they_were_queued(league):
    first, second = make_match(league), make_match(league)
    finish(second), finish(first)
    apply_results(league)
    assert list(league.matches.order_by("rating_order")) == [second, first]


def test_unrated_matches_change_nothing(league):
    finish(make_match(league, rated=False))
    assert (apply_results(league), ratings(league)) == (0, {})


def test_a_result_in_flight_goes_to_the_version_that_played(league, owner):
    old = make_version(league, owner, "mine")
    match = make_match(league, [old, make_version(league)])
    claim(match)
    new = make_version(league, owner, "mine")
    finish(match)
    apply_results(league)
    assert (skill_of(old)[1], skill_of(new)[1]) == (4, 0)


def test_spare_seats_are_not_rated_and_forfeits_raise_nothing(db):
    league = make_league(players=4)
    a, b, c = (make_version(league, name=name) for name in "abc")
    play(make_match(league, [a, c, b, c], fillers=[1, 3]), failing={1: "crash", 2: "timeout"})
    apply_results(league)
    rated = ratings(league)
    assert rated.keys() == {"a", "b"}
    assert rated["a"][0] > rated["b"][0]


def test_a_rebuild_gives_exactly_the_same_numbers(league):
    stage(league, SCRIPT * 5)
    before = ratings(league)
    rebuild(league)
    assert ratings(league) == before
    assert RatingChange.objects.count() == 50


def test_a_long_rebuild_goes_on_over_several_calls_with_nothing_scheduled_meanwhile(league):
    stage(league, SCRIPT * 5)
    before = ratings(league)
    rebuild(league, seconds=0)
    assert is_rebuilding(league)
    assert schedule(league, workers=2) == []
    apply_results(league)
    assert not is_rebuilding(league)
    assert ratings(league) == before


@pytest.mark.parametrize("meanwhile", ["applied", "rewound", "voided"])
def test_work_on_a_ladder_that_changed_meanwhile_is_thrown_away(league, monkeypatch, meanwhile):
    versions, _ = stage(league, SCRIPT[:2])
    last = finish(make_match(league, [versions["c"], versions["a"]]), ranks=(0, 1))

    def interrupted(before, games):
        monkeypatch.undo()
        if meanwhile == "applied":
            apply_results(league)
        elif meanwhile == "rewound":
            rewind(league, 2)
        else:
            void_match(last, "Too late.")
        return rate_match(before, games)

    monkeypatch.setattr(results, "rate_match", interrupted)
    apply_results(league)
    assert ratings(league) == as_if_only(SCRIPT[: 2 if meanwhile == "voided" else 3])


def test_a_second_ruling_during_a_long_rebuild_counts_as_well(league, staff):
    _, matches = stage(league, SCRIPT * 5)
    void_match(matches[0], "A fault in the host.")
    rebuild(league, seconds=0)
    assert is_rebuilding(league)
    void_result(staff, matches[19], "Another.")
    apply_results(league, None)
    assert ratings(league) == as_if_only((SCRIPT * 5)[1:19] + (SCRIPT * 5)[20:])


def test_with_no_fit_a_ruling_gives_what_trueskill_would_have_without_the_match(
    league, staff, large
):
    _, matches = stage(league, SCRIPT)
    void_result(staff, matches[0], "A fault in the host.")
    assert ratings(league) == as_if_only(SCRIPT[1:])


@pytest.mark.parametrize("index", [0, 2, 4])
def test_voiding_gives_the_ladder_as_if_the_match_had_never_been_played(league, staff, index):
    _, matches = stage(league, SCRIPT)
    void_result(staff, matches[index], "A fault in the host.")
    assert ratings(league) == as_if_only(SCRIPT[:index] + SCRIPT[index + 1 :])
    assert rating_changes(matches[index]) == {}


def test_results_keep_coming_after_the_latest_was_voided(league, staff):
    versions, matches = stage(league, SCRIPT[:2])
    void_result(staff, matches[1], "A fault in the host.")
    finish(make_match(league, [versions["c"], versions["a"]]), ranks=(0, 1))
    apply_results(league)
    assert ratings(league) == as_if_only([SCRIPT[0], SCRIPT[2]])


def test_disqualifying_gives_the_ladder_as_if_the_bot_had_never_played(league, staff):
    versions, _ = stage(league, SCRIPT)
    waiting = make_match(league, [versions["a"], versions["c"]])
    disqualify(staff, versions["c"].bot, "Copied.")
    assert ratings(league) == as_if_only([SCRIPT[0], SCRIPT[3]])
    assert {row.version.bot.name for row in standings(league).items} == {"a", "b"}
    waiting.refresh_from_db()
    assert waiting.status == "void"


def test_reinstating_brings_back_the_same_numbers(league, staff):
    versions, _ = stage(league, SCRIPT)
    before = ratings(league)
    disqualify(staff, versions["c"].bot, "Copied.")
    reinstate(staff, versions["c"].bot)
    assert ratings(league) == before


def test_reinstating_respects_the_owners_limit(league, staff, owner):
    league.active_bots = 1
    league.save()
    banned = make_version(league, owner).bot
    disqualify(staff, banned, "Copied.")
    make_version(league, owner)
    with pytest.raises(ConflictError, match="limit of active bots"):
        reinstate(staff, banned)


def test_only_staff_give_rulings_and_they_must_say_why(league, staff):
    versions, (match,) = stage(league, SCRIPT[:1])
    bot = versions["a"].bot
    for ruling in (
        lambda: void_result(bot.entrant.contact, match, "I lost."),
        lambda: disqualify(bot.entrant.contact, versions["b"].bot, "It won."),
        lambda: reinstate(bot.entrant.contact, bot),
        lambda: order_rebuild(bot.entrant.contact, league),
    ):
        with pytest.raises(NotAllowedError):
            ruling()
    with pytest.raises(InvalidError, match="Give a reason"):
        void_result(staff, match, " ")
