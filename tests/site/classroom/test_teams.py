from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from tests.site.factories import job_of, make_user, make_version
from uno_arena.accounts.users import create_user
from uno_arena.bots.entries import choose_final_entry, final_entries
from uno_arena.classroom.invites import accept_invite
from uno_arena.classroom.roster import Person, import_roster
from uno_arena.core.errors import ConflictError, InvalidError, NotAllowedError, RateLimitError
from uno_arena.entrants import teams
from uno_arena.entrants.access import check_may_enter, deadline_of, entrant_of, team_of
from uno_arena.ladder.challenges import cancel_challenge, challenge
from uno_arena.workflows.leagues import change_league
from uno_arena.workflows.rulings import disqualify_entrant, extend_deadline, reinstate_entrant


def bots_of(user, league):
    return sorted(league.bots.owned_by(user).values_list("name", flat=True))


def deadline(user, league):
    return deadline_of(entrant_of(user, league), league)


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
    assert job_of(match).share == older.bot.share == newer.bot.share
    cancel_challenge(course.ben, match)
    later = league.closes_at + timedelta(days=1)
    extend_deadline(course.staff, league, course.ben, later)
    assert [deadline(user, league) for user in (course.ada, course.cy)] == [later, league.closes_at]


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
    assert final_entries(league)[pair.bot.entrant_id] == pair
    with pytest.raises(ConflictError, match="only staff"):
        teams.join_team(course.dee, team_of(course.ben, league).invite_code)


def test_bots_made_alone_wait_outside_the_team_until_their_author_leaves_it(course):
    league = course.league
    _, solo = course.hand_in()
    choose_final_entry(course.cy, solo)
    teams.assign_team(course.staff, league, course.cy, "Owls")
    assert bots_of(course.cy, league) == []
    assert solo not in final_entries(league).values()
    teams.assign_team(course.staff, league, course.cy, "")
    assert bots_of(course.cy, league) == ["solo"]
    assert final_entries(league)[solo.bot.entrant_id] == solo
    assert [str(team) for team in league.entrants.teams()] == ["Wildcats"]


def test_an_emptied_team_keeps_its_bots_for_whoever_is_put_back(course):
    league = course.league
    pair, solo = course.hand_in()
    for user in (course.ada, course.ben):
        teams.assign_team(course.staff, league, user, "")
    assert list(final_entries(league).values()) == [solo]
    teams.assign_team(course.staff, league, course.ada, "wildcats")
    assert final_entries(league)[pair.bot.entrant_id] == pair
    assert team_of(course.ada, league).contact == course.ada


def test_a_former_member_reads_just_what_they_uploaded_and_changes_nothing(course, visit):
    league = course.league
    adas, bens = (make_version(league, user, "pair") for user in (course.ada, course.ben))
    teams.assign_team(course.staff, league, course.ben, "")
    ben = visit(course.ben)
    sources = [ben.get(f"/api/v1/versions/{each.pk}/source").status_code for each in (adas, bens)]
    assert sources == [403, 200]
    assert ben.get(reverse("version-changes", args=[bens.pk])).status_code == 403
    listed = ben.get(f"/api/v1/bots/{bens.bot_id}/versions").json()["items"]
    assert [each.get("uploaded_by") for each in listed] == ["ben", None]
    assert ben.post(f"/api/v1/versions/{bens.pk}/retire").status_code == 403
    assert reverse("version", args=[bens.pk]) in ben.get(reverse("account")).text


def test_site_wide_limits_go_by_the_person_who_acts(course, settings):
    settings.UPLOADS_PER_HOUR = settings.CHALLENGES_PER_HOUR = 1
    first, second = (make_version(course.league, user) for user in (course.ben, course.ada))
    for user in (course.ben, course.ada):
        challenge(user, first, second)
    with pytest.raises(RateLimitError):
        make_version(course.league, course.ben)
    with pytest.raises(RateLimitError):
        challenge(course.ben, first, second)


def test_whoever_starts_a_team_brings_their_extension(course):
    league, closes = course.league, timezone.now() + timedelta(days=1)
    change_league(course.staff, league, closes_at=closes)
    extend_deadline(course.staff, league, course.cy, closes + timedelta(days=1))
    teams.create_team(course.cy, league, "Owls")
    assert deadline(course.cy, league) == closes + timedelta(days=1)


def test_a_script_moves_people_between_teams(course, visit):
    def move(actor, username, team):
        address = f"/api/v1/leagues/cs1/people/{username}"
        return visit(actor).put(address, {"team": team}, "application/json").status_code

    assert [move(course.ada, "cy", "Owls"), move(course.staff, "outsider", "Owls")] == [403, 404]
    assert [move(course.staff, "cy", "Wildcats"), move(course.staff, "nobody", None)] == [409, 404]
    assert [move(course.staff, "ada", None), move(course.staff, "CY", "Wildcats")] == [204, 204]
    roster = visit(course.staff).get("/api/v1/leagues/cs1/roster").json()["items"]
    assert [row["team"] for row in roster] == ["", "Wildcats", "Wildcats", ""]


def test_a_new_list_moves_those_who_have_joined_but_an_unrelated_one_undoes_no_move(course):
    league = course.league
    import_roster(course.staff, league, [Person(student_id="002", team="Owls")])
    assert str(team_of(course.ben, league)) == "Owls"
    teams.assign_team(course.staff, league, course.ben, "Wildcats")
    import_roster(course.staff, league, [Person("Eve")])
    assert str(team_of(course.ben, league)) == "Wildcats"


def test_a_roster_puts_people_in_their_teams_as_they_arrive(course):
    listed = [Person(name, team="Larks") for name in ("Eve", "Flo", "Gus")]
    users = [make_user() for _ in listed]
    rows = import_roster(course.staff, course.league, listed).added
    for user, row in zip(users, rows, strict=True):
        accept_invite(user, row.invite_code)
    assert [str(team_of(user, course.league)) for user in users] == ["Larks", "Larks", "None"]


def test_a_disqualification_takes_the_whole_team(course):
    pair, solo = course.hand_in()
    disqualify_entrant(course.staff, pair.bot.entrant, "Copied.")
    with pytest.raises(NotAllowedError, match="disqualified"):
        check_may_enter(course.ada, course.league)
    assert list(final_entries(course.league)) == [solo.bot.entrant_id]
    reinstate_entrant(course.staff, pair.bot.entrant)
    assert len(final_entries(course.league)) == 2


@pytest.mark.parametrize("name", ["\u3164", "\u2800 \u2800", "\u0301", "\ufe0f"], ids=ascii)
def test_neither_a_bot_nor_a_team_can_have_an_invisible_name(course, name):
    with pytest.raises(InvalidError, match="printable characters"):
        make_version(course.league, course.cy, name)
    with pytest.raises(InvalidError, match="printable characters"):
        teams.create_team(course.cy, course.league, name)


def test_a_roster_moves_a_whole_class_in_as_few_queries_as_a_handful(course):
    def queries_to_pair(count, tag):
        people = [Person(f"{tag}{n}", student_id=f"{tag}{n}") for n in range(count)]
        for row in import_roster(course.staff, course.league, people).added:
            accept_invite(create_user(row.name), row.invite_code)
        with CaptureQueriesContext(connection) as made:
            for name in (f"{tag}-old", f"{tag}-new"):
                paired = [each._replace(team=f"{name}{n // 2}") for n, each in enumerate(people)]
                import_roster(course.staff, course.league, paired)
        formed = course.league.entrants.filter(team_name__startswith=f"{tag}-")
        assert [(team.team_name, team.contact.username) for team in formed.order_by("pk")] == [
            (f"{tag}-new{n}", f"{tag}{2 * n}") for n in range(count // 2)
        ]
        return len(made)

    assert queries_to_pair(4, "a") == queries_to_pair(40, "b")
