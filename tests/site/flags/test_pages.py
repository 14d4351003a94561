"""What staff see of flags, in pages and through the API, and that nobody else sees any."""

from itertools import combinations
from pathlib import Path

import pytest
from django.test import Client

from arena.rules import Rules
from tests.site.api.conftest import Caller
from tests.site.factories import make_league, make_match, make_user, make_version, play
from tests.site.flags.cheats import enter, screen, source_of
from tests.site.web.reading import at, keeps_refreshing, text_of
from uno_arena.classroom.runs import plan_grading, start_run
from uno_arena.flags.models import Flag
from uno_arena.ladder.results import apply_results
from uno_arena.workflows.rulings import void_result

MARKUP = "</pre><img src=x>"


def browser(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


@pytest.fixture
def flag(league, owner):
    enter(league, "chain")
    source = source_of("chain-renamed").replace("it is gone", MARKUP)
    make_version(league, owner, MARKUP, source=source)
    (flag,) = screen(league)
    return flag


def test_staff_see_a_copy_with_its_source_side_by_side_and_its_play(flag, staff):
    client = browser(staff)
    listed = client.get(at("flags", "main"))
    assert "100% of the source is shared." in text_of(listed)
    assert at("flag", flag.pk) in listed.text

    page = client.get(at("flag", flag.pk))
    example = flag.evidence["behaviour"]["examples"][0]
    for words in ("rest.remove(move.card)", f"others.remove(m.card) # {MARKUP}", example["hand"]):
        assert words in text_of(page)
    assert "<img src=x" not in listed.text + page.text
    assert "remove" not in str(flag.evidence)


def test_the_api_gives_staff_the_kind_the_versions_and_the_evidence(flag, staff):
    answer = Caller(staff).get("/leagues/main/flags").json()
    (item,) = answer["items"]
    assert (answer["count"], answer["up_to_date"]) == (1, True)
    assert (item["kind"], item["version_ids"]) == ("copy", [flag.version_id, flag.other_id])
    assert item["evidence"]["source"]["alike"]


def test_asking_for_flags_that_are_out_of_date_starts_the_work(league, staff):
    make_version(league)
    page = browser(staff).get(at("flags", "main"))
    assert "1 of 1 version to go" in text_of(page)
    assert keeps_refreshing(page)
    assert not Caller(staff).get("/leagues/main/flags").json()["up_to_date"]
    screen(league)
    page = browser(staff).get(at("flags", "main"))
    assert "Nothing has been flagged." in text_of(page)
    assert not keeps_refreshing(page)


def test_staff_dismiss_a_flag_and_reopen_it(flag, staff):
    client, dismiss = browser(staff), at("dismiss-flag", flag.pk)
    assert "Keep the note to 500" in text_of(client.post(dismiss, {"note": "x" * 501}, follow=True))
    assert not Flag.objects.get().dismissed_at
    assert "Dismissed" in text_of(client.post(dismiss, {"note": f"Twins\0{MARKUP}"}, follow=True))
    page = client.get(at("flag", flag.pk))
    assert f"Dismissed by {staff.username}" in text_of(page)
    assert "<img src=x" not in page.text
    client.post(at("reopen-flag", flag.pk))
    assert not Flag.objects.get().dismissed_at


@pytest.mark.parametrize("public", [True, False])
def test_nobody_but_the_leagues_staff_learns_of_a_flag(flag, league, owner, outsider, public):
    classmate, other_staff = make_version(league).uploaded_by, make_league().created_by
    league.public = public
    league.save()
    readers = (owner, flag.version.uploaded_by, classmate, outsider, other_staff)
    for reader in readers:
        client, refused = browser(reader), 404 if not public and reader in readers[3:] else 403
        assert client.get(at("flags", "main")).status_code == refused
        assert Caller(reader).get("/leagues/main/flags").status_code == refused
        for pk in (flag.pk, flag.pk + 1):  # One that exists answers like one that doesn't.
            assert client.get(at("flag", pk)).status_code == 404
            assert client.post(at("dismiss-flag", pk)).status_code == 404
            assert client.post(at("reopen-flag", pk)).status_code == 404
    assert Caller().get("/leagues/main/flags").status_code == 401
    for page in (at("flags", "main"), at("flag", flag.pk)):
        assert browser(None).get(page).url.startswith(at("signin"))
    assert not Flag.objects.get().dismissed_at


def test_a_flag_shows_on_none_of_its_owners_pages_and_the_secret_on_nobodys(flag, owner, staff):
    version = flag.other
    own = [
        at("league", "main"),
        at("bot", version.bot_id),
        at("version", version.pk),
        at("account"),
    ]
    routes = ["/leagues/main", f"/versions/{version.pk}", f"/bots/{version.bot_id}"]
    for answer in [*map(browser(owner).get, own), *map(Caller(owner).get, routes)]:
        assert answer.status_code == 200
        assert "flag" not in answer.text.lower()
    theirs = map(browser(staff).get, [at("flags", "main"), at("flag", flag.pk)])
    for answer in [*theirs, Caller(staff).get("/leagues/main/flags")]:
        assert flag.league.screening.secret not in answer.text


def test_games_that_a_feeder_throws_on_a_signal_are_flagged_with_the_ladder_without_them(db):
    league = make_league("main", rules=Rules(target=150))
    feeder, fed = (
        make_version(league, make_user(f"{name}s-owner"), name, source=source.read_text())
        for name in ("feeder", "fed")
        for source in [Path(__file__).with_name("bots") / f"{name}.py"]
    )
    honest = [enter(league, name) for name in ("first-a", "doubter", "shortest")]
    thrown, *_ = [
        play(make_match(league, pair, games=60)) for pair in combinations([feeder, fed, *honest], 2)
    ]
    apply_results(league)

    (flag,) = screen(league)
    assert (flag.kind, flag.version_ids) == ("thrown", [feeder.pk, fed.pk])
    assert [each["id"] for each in flag.evidence["matches"]] == [thrown.pk]
    places = {row["version_id"]: row for row in flag.evidence["ladder"]["rows"]}
    assert places[fed.pk]["rank_without"] > places[fed.pk]["rank"]
    assert places[feeder.pk]["rank_without"] < places[feeder.pk]["rank"]

    client = browser(league.created_by)
    page = client.get(at("flag", flag.pk))
    lost = next(n for n, ranks in enumerate(thrown.game_ranks(), 1) if ranks[0] > ranks[1])
    assert "feeder v1 may have thrown games to feds-owner" in text_of(page)
    for link in (at("match", thrown.pk), at("replay", thrown.pk, lost)):
        assert f'href="{link}"' in page.text
        assert client.get(link).status_code == 200
    assert browser(feeder.uploaded_by).get(at("flag", flag.pk)).status_code == 404

    void_result(league.created_by, thrown, "Thrown.")
    assert screen(league) == []


def test_a_group_is_one_flag_with_the_evidence_for_each_member(league, staff):
    *_, last = (enter(league, name) for name in ("chain", "chain", "chain-renamed"))
    (flag,) = screen(league)
    client = browser(staff)
    assert "and 1 more" in text_of(client.get(at("flags", "main")))
    first, second = (text_of(client.get(at("flag", flag.pk, pair=pair))) for pair in (0, 1))
    assert "These 3 bots look like copies" in first
    assert last.uploaded_by.username in first
    assert ("others.remove(m.card)" in first, "others.remove(m.card)" in second) == (False, True)


def test_open_flags_are_shown_where_marks_are_released_and_a_final_is_planned(flag, league, staff):
    model = make_version(league, staff)
    run = start_run(plan_grading(staff, league, name="Marks", baselines=[model]))
    client, pages = browser(staff), [at("marks", run.pk), at("new-tournament", "main")]
    link = f'href="{at("flags", "main")}"'
    assert [link in client.get(page).text for page in pages] == [True, True]
    client.post(at("dismiss-flag", flag.pk))
    assert [link in client.get(page).text for page in pages] == [False, False]
