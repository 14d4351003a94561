from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from tests.site.factories import make_user, make_version
from uno_arena.bots.entries import choose_final_entry, final_entries
from uno_arena.core.errors import ConflictError, NotAllowedError
from uno_arena.ladder.challenges import cancel_challenge, challenge
from uno_arena.ladder.rulings import disqualify_entrant, reinstate_entrant
from uno_arena.leagues.access import check_may_enter, deadline_for, team_of
from uno_arena.leagues.members import extend_deadline
from uno_arena.leagues.roster import Person
from uno_arena.workflows import teams
from uno_arena.workflows.leagues import change_league
from uno_arena.workflows.rosters import import_roster, join_by_invite


def bots_of(user, league):
    return sorted(league.bots.owned_by(user).values_list("name", flat=True))


def test_students_form_a_team_by_invite_in_the_pages(course, visit):
    cy, dee = visit(course.cy), visit(course.dee)
    page = cy.post(reverse("team", args=["cs1"]), {"name": "<b>Owls"}, follow=True)
    invite = page.context["invite"]
    assert visit(course.outsider).get(invite).status_code == 410
    assert "&lt;b&gt;Owls" in dee.get(invite).text
    dee.post(invite)
    assert team_of(course.dee, course.league) == team_of(course.cy, course.league) is not None
    dee.post(reverse("leave-team", args=["cs1"]))
    assert team_of(course.dee, course.league) is None


def test_a_team_has_a_largest_size_and_an_account_one_team(course):
    code = team_of(course.ada, course.league).invite_code
    with pytest.raises(ConflictError, match="largest team is 2"):
        teams.join_team(course.cy, code)
    with pytest.raises(ConflictError, match="in the team Wildcats already"):
        teams.create_team(course.ben, course.league, "Another")
    with pytest.raises(ConflictError, match="has that name"):
        teams.create_team(course.cy, course.league, "WILDCATS")
    with pytest.raises(ConflictError, match="Wildcats has 2 members"):
        change_league(course.staff, course.league, largest_team=1)


def test_any_member_uploads_and_the_version_says_who_did(course, visit):
    first, second = (make_version(course.league, user, "pair") for user in (course.ada, course.ben))
    assert (second.bot, second.number) == (first.bot, 2)
    shown = visit(course.ada).get(f"/api/v1/versions/{second.pk}").json()
    assert (shown["owner"], shown["team"], shown["uploaded_by"]) == ("ada", "Wildcats", "ben")
    assert visit(course.ben).get("/api/v1/me/bots").json()["count"] == 1
    assert "Yours" in visit(course.ben).get(reverse("league", args=["cs1"])).text


def test_a_teams_source_is_for_its_members_and_the_staff(course, visit):
    pair, _ = course.hand_in()
    readers = (course.ada, course.ben, course.staff, course.cy, course.outsider)
    address = reverse("version-download", args=[pair.pk])
    assert [visit(user).get(address).status_code for user in readers] == [200, 200, 200, 403, 404]


def test_quotas_entries_challenges_and_extensions_go_by_team(course):
    league = course.league
    change_league(course.staff, league, active_bots=2, closes_at=timezone.now() + timedelta(days=1))
    older, newer = make_version(league, course.ada), make_version(league, course.ben)
    with pytest.raises(ConflictError, match="limit of active bots"):
        make_version(league, course.ben)
    choose_final_entry(course.ben, older)
    assert list(final_entries(league).values()) == [older]
    match = challenge(course.ben, newer, older)
    assert match.sponsor == course.ada
    cancel_challenge(course.ben, match)
    later = league.closes_at + timedelta(days=1)
    extend_deadline(course.staff, league, course.ben, later)
    assert [deadline_for(user, league) == later for user in (course.ada, course.cy)] == [
        True,
        False,
    ]


def test_after_its_first_upload_only_staff_change_a_team_and_it_keeps_its_bots(course):
    league = course.league
    pair, _ = course.hand_in()
    choose_final_entry(course.ada, pair)
    with pytest.raises(ConflictError, match="only staff"):
        teams.leave_team(course.ada, league)
    with pytest.raises(ConflictError, match="only staff"):
        teams.create_team(course.cy, league, "Late")
    with pytest.raises(NotAllowedError):
        teams.assign_team(course.ada, league, course.ada, "")
    teams.assign_team(course.staff, league, course.ada, "")
    assert (bots_of(course.ada, league), bots_of(course.ben, league)) == ([], ["pair"])
    assert final_entries(league)[course.ben.pk] == pair
    with pytest.raises(ConflictError, match="only staff"):
        teams.join_team(course.dee, team_of(course.ben, league).invite_code)
    with pytest.raises(ConflictError, match="last of Wildcats"):
        teams.assign_team(course.staff, league, course.ben, "Owls")


def test_bots_made_alone_join_the_team_under_names_of_their_own(course):
    for user in (course.cy, course.dee):
        make_version(course.league, user, "bot")
        teams.assign_team(course.staff, course.league, user, "Owls")
    assert bots_of(course.dee, course.league) == ["bot", "bot 2"]


def test_a_roster_puts_people_in_their_teams_as_they_arrive(course):
    listed = [Person(name, team="Larks") for name in ("Eve", "Flo", "Gus")]
    users = [make_user() for _ in listed]
    rows = import_roster(course.staff, course.league, listed).added
    for user, row in zip(users, rows, strict=True):
        join_by_invite(user, row.invite_code)
    assert [str(team_of(user, course.league)) for user in users] == ["Larks", "Larks", "None"]


def test_a_disqualification_takes_the_whole_team(course):
    course.hand_in()
    disqualify_entrant(course.staff, course.league, course.ben, "Copied.")
    with pytest.raises(NotAllowedError, match="disqualified"):
        check_may_enter(course.ada, course.league)
    assert list(final_entries(course.league)) == [course.cy.pk]
    reinstate_entrant(course.staff, course.league, course.ada)
    assert len(final_entries(course.league)) == 2
