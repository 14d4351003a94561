import pytest

from tests.site.factories import (
    claim,
    job_of,
    make_league,
    make_match,
    make_version,
    outcome_of,
    play,
)
from uno_arena.bots.house import add_house_bots
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError, RateLimitError
from uno_arena.jobs.leases import LeaseLostError
from uno_arena.ladder.challenges import cancel_challenge, challenge
from uno_arena.matches.results import finish_match


def seated(match):
    return [seat.version for seat in match.seats.all()]


def test_a_challenge_is_an_unrated_match_at_the_challengers_expense(league, owner):
    mine, theirs = make_version(league, owner), make_version(league)
    match = challenge(owner, mine, theirs)
    assert (seated(match), match.rated) == ([mine, theirs], False)
    assert job_of(match).share == mine.bot.share


def test_an_owner_can_challenge_their_own_older_version_but_nobody_elses(league, owner):
    old, new = make_version(league, owner, "mine"), make_version(league, owner, "mine")
    assert seated(challenge(owner, new, old)) == [new, old]
    with pytest.raises(ConflictError, match="on the ladder"):
        challenge(owner, new, make_version(league, status="retired"))


def test_at_a_larger_table_the_two_sit_opposite(db, owner):
    league = make_league(players=4)
    add_house_bots(league)
    match = challenge(owner, make_version(league, owner, "a"), make_version(league, name="b"))
    assert [version.bot.name for version in seated(match)] == ["a", "offensive", "b", "offensive"]


def test_a_challenge_needs_ones_own_checked_bot_and_another_in_its_league(league, owner):
    mine, theirs = make_version(league, owner), make_version(league)
    with pytest.raises(NotAllowedError):
        challenge(owner, theirs, mine)
    with pytest.raises(ConflictError):
        challenge(owner, make_version(league, owner, status="checking"), theirs)
    for opponent in (mine, make_version(make_league())):
        with pytest.raises(InvalidError):
            challenge(owner, mine, opponent)


def test_challenges_are_rate_limited(league, owner, settings):
    settings.CHALLENGES_PER_HOUR = 2
    mine, theirs = make_version(league, owner), make_version(league)
    challenge(owner, mine, theirs), challenge(owner, mine, theirs)
    with pytest.raises(RateLimitError, match="Too many challenges"):
        challenge(owner, mine, theirs)
    assert league.matches.count() == 2


def test_an_owner_cancels_their_challenge_even_in_mid_play(db, owner):
    league = make_league(games_per_match=2)
    pair = [make_version(league, owner), make_version(league)]
    queued, running = challenge(owner, *pair), challenge(owner, *pair)
    job = claim(running)
    for match in (queued, running):
        cancel_challenge(owner, match)
    with pytest.raises(LeaseLostError):
        finish_match(job, outcome_of(running))
    assert set(league.matches.values_list("status", flat=True)) == {"void"}


def test_nothing_but_ones_own_unfinished_challenge_can_be_cancelled(db, owner):
    league = make_league(games_per_match=2)
    mine, theirs = make_version(league, owner), make_version(league)
    with pytest.raises(NotAllowedError):
        cancel_challenge(theirs.uploaded_by, challenge(owner, mine, theirs))
    with pytest.raises(NotAllowedError):
        cancel_challenge(owner, make_match(league, [mine, theirs], share=mine.bot.share))
    stale = challenge(owner, mine, theirs)
    play(league.matches.get(pk=stale.pk))
    with pytest.raises(ConflictError, match="already finished"):
        cancel_challenge(owner, stale)
    assert not league.matches.filter(status="void").exists()
