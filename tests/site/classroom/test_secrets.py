"""What a class does not see: a model answer's play, classmates' names, reasons and rejections."""

import pytest
from django.urls import reverse

from arena.rules import Rules
from sandbox.host.report import Note
from tests.site.factories import (
    add_student,
    make_league,
    make_match,
    make_staff,
    make_user,
    make_version,
    play,
)
from tests.site.tournaments.contest import started
from uno_arena.bots.entries import final_entries
from uno_arena.bots.house import add_house_bots
from uno_arena.bots.lifecycle import set_published
from uno_arena.classroom.runs import baseline_choices, plan_grading, start_run
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError
from uno_arena.entrants.teams import create_team
from uno_arena.ladder import challenges
from uno_arena.ladder.results import apply_results
from uno_arena.ladder.scheduling import schedule
from uno_arena.ladder.standings import listed
from uno_arena.leagues.members import set_role
from uno_arena.leagues.models import League
from uno_arena.practice.by_hand import start_game
from uno_arena.reviews.models import Review
from uno_arena.workflows import rulings
from uno_arena.workflows.leagues import change_league
from uno_arena.workflows.tournaments import advance


def page(name, *args):
    return reverse(name, args=args)


@pytest.fixture
def league(db):
    return make_league("cs1", public=False, rules=Rules(rounds=1), by_hand="all", largest_team=2)


@pytest.fixture
def teacher(league):
    return league.created_by


@pytest.fixture
def model(league, teacher):
    return make_version(league, teacher, "model")


@pytest.fixture
def own(league):
    return make_version(league, make_user("pupil"), "mine")


@pytest.fixture
def pupil(own):
    return own.uploaded_by


@pytest.fixture
def other(league):
    return make_version(league, make_user("zenobia"), "mine")


def test_a_class_is_private_or_has_a_roster_or_a_grading_run(league):
    contest, listing, graded = make_league(), make_league(), make_league()
    add_student(listing, "Ada")
    make_version(graded), make_version(contest)
    answer = make_version(graded, graded.created_by)
    start_run(plan_grading(graded.created_by, graded, name="Marks", baselines=[answer], games=2))
    assert set(League.objects.classes()) == {league, listing, graded}
    assert not make_version(contest, contest.created_by).bot.is_secret


def test_a_staff_bot_is_only_a_baseline_until_it_is_published(league, teacher, model, own, other):
    def roles():
        schedule(league, workers=4)
        rated = model.seats.filter(match__rated=True).exists()
        return model in listed(league), rated, model in final_entries(league).values()

    assert (roles(), baseline_choices(league)) == ((False, False, False), [model])
    with pytest.raises(NotAllowedError):
        set_published(own.uploaded_by, model.bot, published=True)
    set_published(teacher, model.bot, published=True)
    assert roles() == (True, True, True)
    set_published(teacher, model.bot, published=False)
    assert model not in listed(league)
    with pytest.raises(ConflictError, match="Only a staff bot"):
        set_published(teacher, own.bot, published=True)


def test_only_staff_challenge_a_secret_bot_or_play_it_by_hand(league, teacher, model, own, pupil):
    with pytest.raises(ConflictError):
        challenges.challenge(pupil, own, model)
    with pytest.raises(InvalidError):
        start_game(pupil, league, [model.pk], visitor="pupil")
    assert not challenges.challenge(teacher, model, own).rated
    assert start_game(teacher, league, [model.pk], visitor="teacher").uploaded == {1: model.pk}


def test_a_change_of_role_keeps_a_model_answer_secret_and_can_be_undone(
    league, teacher, model, own, pupil
):
    make_staff(league, pupil)
    assert set(league.bots.secret()) == {model.bot, own.bot}
    colleague = make_staff(league, make_user())
    for user in (pupil, teacher):
        set_role(colleague, league, user, "entrant")
    assert list(league.bots.secret()) == [model.bot]


def test_students_get_only_the_counts_of_a_secret_bots_games(
    league, teacher, model, own, pupil, visit
):
    seen = Note(0, 0, 0, 0, "print", "WHAT_IT_PLAYED")
    match = play(make_match(league, [own, model]), notes={0: [seen]}, failing={0: "crash"})
    api, student, staff = f"/api/v1/matches/{match.pk}", visit(pupil), visit(teacher)
    games = [page(name, match.pk) for name in ("match-log", "match-review")]
    games += [page(name, match.pk, 1) for name in ("replay", "transcript", "review")]
    games += [f"{api}/{part}" for part in ("log", "games", "games/1/positions", "seats/0/notes")]

    def statuses(client):
        return {client.get(address, follow=True).status_code for address in games}

    def private_parts(client):
        shown = client.get(page("match", match.pk)).text + client.get(api).text
        return [part in shown for part in ("WHAT_IT_PLAYED", "made it fail", "Every game")]

    assert (statuses(student), private_parts(student)) == ({403}, [False] * 3)
    assert (statuses(staff), private_parts(staff)) == ({200}, [True] * 3)
    assert student.get(api).json()["wins"] == [0, 4]
    student.post(page("version-review", own.pk))
    assert not Review.objects.exists()

    staff.post(page("publish", model.bot_id))
    assert (statuses(student), private_parts(student)) == ({200}, [True] * 3)
    student.post(page("version-review", own.pk))
    assert Review.objects.exists()


def test_a_final_shows_no_game_of_a_bot_that_is_secret_now(league, teacher, model, own, visit):
    set_published(teacher, model.bot, published=True)
    final = started(teacher, league, "round-robin", games=2)
    while duels := advance(workers=2):
        for duel in duels:
            play(duel, failing={0: "crash"})
    address, student = page("present", final.pk), visit(own.uploaded_by)
    assert "data-frames" in student.get(address).text
    set_published(teacher, model.bot, published=False)
    assert "data-frames" not in student.get(address).text


def test_only_staff_see_a_classmates_name_unless_the_league_shows_it(
    league, teacher, own, other, pupil, visit
):
    add_house_bots(league)
    match = play(make_match(league, [own, other]))
    apply_results(league)
    finals = [started(teacher, league, kind, games=2) for kind in ("swiss", "single-elimination")]
    while duels := advance(workers=2):
        for duel in duels:
            play(duel)
    pages = [page(name, "cs1") for name in ("league", "league-leaders", "league-matches", "play")]
    pages += [page("bot", each.bot_id) for each in (own, other)]
    pages += [page("match", match.pk), page("replay", match.pk, 1), page("transcript", match.pk, 1)]
    pages += [page(name, each.pk) for name in ("tournament", "present") for each in finals]
    routes = ["leagues/cs1/ladder", "leagues/cs1/bots", f"bots/{other.bot_id}"]
    routes += [f"bots/{other.bot_id}/versions", f"versions/{other.pk}", f"versions/{own.pk}/rivals"]
    routes += [f"matches/{match.pk}", f"tournaments/{finals[0].pk}/standings"]
    pages += [f"/api/v1/{route}" for route in routes]
    searches = ["ladder?search=zeno", "bots?owner=zenobia"]

    def naming(user):
        client = visit(user)
        found = [client.get(f"/api/v1/leagues/cs1/{each}").json()["count"] for each in searches]
        found.append(len(client.get(page("league", "cs1"), {"q": "zeno"}).context["rows"]))
        return [address for address in pages if "zenobia" in client.get(address).text], found

    assert naming(pupil) == ([], [0, 0, 0])
    assert visit(pupil).get(f"/api/v1/bots/{other.bot_id}").json()["owner"] == ""
    assert naming(other.uploaded_by)[1] == naming(teacher)[1] == [1, 1, 1]
    change_league(teacher, league, shows_names=True)
    assert naming(pupil) == (pages, [1, 1, 1])


def test_a_team_is_named_to_its_classmates(league, pupil, visit):
    founder = make_user("zenobia")
    add_student(league, "Zenobia", founder)
    create_team(founder, league, "Owls")
    make_version(league, founder)
    ladder = visit(pupil).get(page("league", "cs1")).text
    assert ("Owls" in ladder, "zenobia" in ladder) == (True, False)


@pytest.mark.parametrize("public", [False, True])
def test_only_its_entrant_and_staff_see_a_disqualifications_reason(
    league, teacher, other, pupil, visit, public
):
    change_league(teacher, league, public=public)
    rulings.disqualify(teacher, other.bot, "Plagiarism")
    pages = [page("bot", other.bot_id), f"/api/v1/bots/{other.bot_id}", "/api/v1/leagues/cs1/bots"]
    told = [
        ["Plagiarism" in visit(user).get(address).text for address in pages]
        for user in (pupil, other.uploaded_by, teacher)
    ]
    assert told == [[False] * 3, [True] * 3, [True] * 3]


def test_in_a_class_a_void_matchs_reason_is_for_those_who_sat_in_it(
    league, teacher, other, pupil, visit
):
    match = play(make_match(league, [other, make_version(league)]))
    rulings.void_result(teacher, match, "Collusion")

    def told(user):
        pages = page("match", match.pk), f"/api/v1/matches/{match.pk}"
        return {"Collusion" in visit(user).get(address).text for address in pages}

    assert [told(each) for each in (pupil, other.uploaded_by, teacher)] == [{False}, {True}, {True}]
    change_league(teacher, league, public=True)
    assert told(pupil) == {True}


def test_only_its_entrant_and_staff_see_a_rejected_upload(league, teacher, other, pupil, visit):
    author = other.uploaded_by
    second = make_version(league, author, "mine", status="rejected")
    only = make_version(league, author, "broken", status="rejected")
    pages = [page("version", second.pk), f"{page('bot', other.bot_id)}?v=2"]
    pages += [page("bot", only.bot_id), f"/api/v1/bots/{only.bot_id}"]
    pages += [f"/api/v1/versions/{second.pk}", f"{page('league-matches', 'cs1')}?version={only.pk}"]

    def seen(user):
        client = visit(user)
        return (
            {client.get(address).status_code for address in pages},
            "Rejected" in client.get(page("bot", other.bot_id)).text,
            client.get(f"/api/v1/bots/{other.bot_id}/versions").json()["count"],
            "broken" in client.get("/api/v1/leagues/cs1/bots").text,
        )

    assert seen(pupil) == ({404}, False, 1, False)
    assert seen(author) == seen(teacher) == ({200}, True, 2, True)
