"""A final's slides, its hidden results, and the link for guests."""

import re

import pytest
from django.test import Client

from arena.rules import Rules
from tests.site.factories import make_league, play
from tests.site.tournaments.contest import entries, run_to_end, started
from tests.site.tournaments.final import hold_final
from tests.site.web.reading import at, text_of
from uno_arena.accounts.tokens import issue_token
from uno_arena.matches.models import Match
from uno_arena.tournaments.models import Tournament
from uno_arena.tournaments.standings import standings_of
from uno_arena.workflows.tournaments import advance

FORMATS = [kind for kind in Tournament.Kind if kind != Tournament.Kind.GRADING]


def reader(user):
    client = Client(headers={"Authorization": f"Bearer {issue_token(user)[1]}"})
    client.force_login(user)
    return client


@pytest.mark.parametrize("format", FORMATS)
def test_the_slides_end_with_the_champions_duel_its_deciding_game_and_the_podium(db, format):
    final = hold_final(format=format)
    page, rows = Client().get(at("present", final.pk)), standings_of(final).rows
    champion = rows[0].version
    slides = page.context["slides"]
    assert champion in [side.version for side in slides[-1].sides]
    (stop,) = slides[-1].playback.stops
    assert f"{champion.bot.name} wins the game" in stop.reel
    for slide in slides:
        assert slide.playback.race.lanes == [(s.version.bot.name, s.games) for s in slide.sides]
    assert [row.version for row in page.context["podium"]] == [
        row.version for row in rows if row.place <= 3
    ]
    assert len(slides) == final.duels.filter(state="played").count()
    assert champion.bot.entrant.contact.username in text_of(page)


def test_a_final_that_is_won_on_seed_has_no_deciding_game(client, db):
    league = make_league(rules=Rules(rounds=1))
    entries(league, "ab")
    final = started(league.created_by, league, "single-elimination", games=2)
    while matches := advance(workers=2):
        for match in matches:
            # The same bot sits on both sides, so each wins one game of each deal.
            play(match)
    page = client.get(at("present", final.pk))
    (slide,) = page.context["slides"]
    assert slide.playback.stops == []
    assert f"the higher seed goes through: {slide.sides[0].version.bot.name}." in text_of(page)


def test_the_bracket_names_each_round_and_holds_a_finalist_back_until_it_has_won(client, db):
    rounds = client.get(at("present", hold_final().pk)).context["rounds"]
    assert [(each.name, each.merges) for each in rounds] == [
        ("Semi-finals", True),
        ("Final", False),
    ]
    known = [[side.known_after for side in s.sides] for each in rounds for s in each.slides]
    assert known == [[0, 0], [0, 0], [1, 2]]


def test_a_hidden_final_offers_to_be_presented_only_once_it_has_ended(db):
    final = hold_final(hidden=True, finish=False)
    staff, link = reader(final.created_by), at("present", final.pk)
    assert link not in staff.get(at("tournament", final.pk)).text
    run_to_end(final)
    part = staff.get(
        at("tournament", final.pk), {"part": "present"}, headers={"HX-Request": "true"}
    )
    assert (link in part.text, "hx-get" in part.text) == (True, False)


def test_a_running_tournament_cannot_be_presented(client, db):
    final = hold_final(finish=False)
    assert client.get(at("present", final.pk)).status_code == 409


@pytest.mark.parametrize("hidden_from_the_start", [True, False])
def test_hidden_results_show_nowhere_until_they_are_published(db, hidden_from_the_start):
    final = hold_final(hidden=hidden_from_the_start)
    staff, version = reader(final.created_by), standings_of(final).rows[0].version
    entrant, match = reader(version.uploaded_by), Match.objects.latest("pk")
    if not hidden_from_the_start:
        staff.post(at("hide-results", final.pk))
    api = f"/api/v1/tournaments/{final.pk}"
    results = [
        *(f"{api}/{part}" for part in ("standings", "duels")),
        *(f"/api/v1/matches/{match.pk}{part}" for part in ("", "/log", "/games")),
        *(at(page, match.pk) for page in ("match", "match-log")),
        *(at(page, match.pk, 1) for page in ("replay", "transcript")),
        at("present", final.pk),
    ]
    lists = [at(page, "main") for page in ("league", "league-matches", "league-activity")]

    def shown_to(client):
        opened = [client.get(each) for each in results]
        for answer in opened:
            if answer.streaming:
                list(answer.streaming_content)
        linked = ["/matches/" + str(match.pk) in client.get(each).text for each in lists]
        scoreboard = version.bot.name in text_of(client.get(at("tournament", final.pk)))
        listed = client.get("/api/v1/leagues/main/matches").json()["count"]
        return {*(each.status_code == 200 for each in opened), *linked, scoreboard, bool(listed)}

    assert shown_to(entrant) == shown_to(Client()) == {False}
    assert entrant.get(f"{api}/export").status_code == 403
    assert entrant.get(api).json()["hidden"]
    assert staff.get(at("present", final.pk)).status_code == 200
    assert entrant.post(at("publish-results", final.pk)).status_code == 403
    staff.post(at("publish-results", final.pk))
    assert shown_to(entrant) == shown_to(Client()) == {True}


def test_a_guests_link_opens_the_final_and_nothing_else(client, db):
    final = hold_final(public=False, hidden=True)
    staff = reader(final.created_by)
    link = staff.post(at("invite-guests", final.pk), follow=True).context["guest_link"]
    assert client.get(link).status_code == 403
    staff.post(at("publish-results", final.pk))
    page = client.get(link)
    assert "The podium" in text_of(page)
    assert not re.search("<a |<form", page.text)
    others = [at("league", "main"), at("present", final.pk), at("match", Match.objects.last().pk)]
    assert {client.get(each).status_code for each in others} == {404}
    staff.post(at("end-guests", final.pk))
    assert client.get(link).status_code == 404
