import csv
import io
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from openpyxl import Workbook

from tests.site.factories import PASSWORD, add_student, make_league, make_user, make_version
from uno_arena.accounts.users import find_user
from uno_arena.bots.lifecycle import retire
from uno_arena.classroom.invites import accept_invite
from uno_arena.leagues.models import League
from uno_arena.workflows.leagues import change_league
from uno_arena.workflows.notices import send_notices
from uno_arena.workflows.rulings import disqualify


def page(name, *args):
    return reverse(name, args=args)


def names(response):
    return [person.name for person in response.context["page"]]


def next_step(client, address, shown, **changes):
    """Send the preview's form, as a browser would."""
    layout = shown.context["layout"]
    form = {"carried": shown.context["carried"], "heading_line": layout.heading_line}
    return client.post(address, form | {"column": [c or "" for c in layout.columns]} | changes)


def test_a_roster_is_previewed_and_the_organiser_says_what_unknown_columns_hold(course, visit):
    staff, address = visit(course.staff), page("roster", "cs1")
    asked = staff.post(address, {"pasted": "Ism,Familiya\n<b>Eve,Moss"})
    assert "Say what each marked column holds" in asked.text
    columns = ["first_name", "last_name"]
    # The button of another layout adds nobody.
    shown = next_step(staff, address, asked, column=columns, add=asked.context["signature"])
    assert "&lt;b&gt;Eve Moss" in shown.text
    assert course.league.cohort.roster.count() == 4
    next_step(staff, address, shown, add=shown.context["signature"])
    assert course.league.cohort.roster.last().name == "<b>Eve Moss"


def test_a_changed_name_is_shown_first_and_never_made_by_a_script(course, visit):
    staff, address = visit(course.staff), page("roster", "cs1")
    listed = "Name,ID,Role\nAda Moss,001,Student\nEve,009,Student\nTom,,TA"
    sent = staff.post("/api/v1/leagues/cs1/roster", {"file": io.BytesIO(listed.encode())})
    assert (sent.status_code, course.league.cohort.roster.count()) == (409, 4)
    shown = staff.post(address, {"pasted": listed})
    assert "“Ada Reed” becomes “Ada Moss”" in shown.text
    assert "Line 4: Not a student: TA" in shown.text
    next_step(staff, address, shown, add=shown.context["signature"])
    assert course.league.cohort.roster.get(user=course.ada).name == "Ada Moss"


def test_an_id_in_another_case_is_the_same_person(course, visit):
    for listed in (b"Name,ID\nUma,a100", b"Name,ID,Email\nUma,A100,uma@example.org"):
        sent = visit(course.staff).post("/api/v1/leagues/cs1/roster", {"file": io.BytesIO(listed)})
        assert sent.status_code == 201
    uma = course.league.cohort.roster.get(name="Uma")
    assert (uma.student_id, uma.email) == ("A100", "uma@example.org")


def test_those_whom_a_new_list_leaves_out_are_shown_and_dropped_only_if_ticked(course, visit):
    staff, address = visit(course.staff), page("roster", "cs1")
    eve = add_student(course.league, "Eve", student_id="009")
    shown = staff.post(address, {"pasted": "Name,ID\nAda Reed,001\nBen Reed,002"})
    cy, dee, _ = missing = shown.context["update"].missing
    assert [entry.name for entry in missing] == ["Cy Reed", "Dee Reed", "Eve"]
    listed = course.league.cohort.roster.get(user=course.ada)
    next_step(
        staff, address, shown, add=shown.context["signature"], drop=[cy.pk, eve.pk, listed.pk]
    )
    members = {member.user for member in course.league.memberships.filter(role="entrant")}
    assert (members, course.league.cohort.roster.count()) == (
        {course.ada, course.ben, course.dee},
        4,
    )
    assert next_step(staff, address, shown).context["update"].missing == [dee]


def test_the_preview_reads_another_sheet_afresh(course, visit):
    book, file = Workbook(), io.BytesIO()
    book.active.append(["Read this first"])
    book.create_sheet("Class").append(["Name"])
    book["Class"].append(["Li"])
    book.save(file)
    file.seek(0)
    staff, address = visit(course.staff), page("roster", "cs1")
    asked = staff.post(address, {"file": file})
    assert '<option value="Class">' in asked.text
    shown = next_step(staff, address, asked, sheet="Class", sheet_shown="Sheet")
    assert [entry.name for entry in shown.context["update"].added] == ["Li"]


def test_invites_carry_the_login_and_any_address_that_there_is(course, visit):
    add_student(course.league, "Eve", login="eve@example.org")
    file = visit(course.staff).get(page("invites-csv", "cs1")).getvalue().decode("utf-8-sig")
    ada, *_, eve = csv.DictReader(io.StringIO(file))
    assert (ada["login"], ada["email"], eve["email"]) == ("ada", "", "eve@example.org")


def test_a_personal_invite_signs_up_after_the_room_has_used_up_its_address(course, settings):
    settings.SIGNUPS_PER_HOUR = 1
    personal = page("invite", add_student(course.league, "Eve").invite_code)

    def signs_up(name, onward):
        form = {"username": name, "password": PASSWORD, "password_again": PASSWORD}
        return Client().post(f"{page('signup')}?next={onward}", form).status_code == 302

    shared = page("invite", course.league.invite_code)
    assert [signs_up(name, shared) for name in ("one", "two")] == [True, False]
    assert [signs_up(f"eve{n}", personal) for n in range(4)] == [True, True, True, False]


def test_two_ids_are_never_merged_by_a_shared_detail(course, visit):
    shown = visit(course.staff).post(page("roster", "cs1"), {"pasted": "Login,ID\nada,777"})
    assert "shares some details with" in shown.context["problem"]


def test_a_list_that_cannot_be_read_stays_in_the_form(course, visit):
    shown = visit(course.staff).post(page("roster", "cs1"), {"pasted": 'Name,ID\n"Li,1,2\n3,4'})
    assert "a quotation mark is never closed" in shown.text
    assert "Li,1,2" in shown.text


def test_an_organiser_scripts_a_league_and_its_roster(course, visit):
    staff = visit(course.staff)
    terms = {"slug": "new", "name": "New", "rules": {"stacking": True}, "largest_team": 3}
    assert visit(course.ada).post("/api/v1/leagues", terms, "application/json").status_code == 403
    wrong = staff.post("/api/v1/leagues", terms | {"rules": "nonsense"}, "application/json")
    assert (wrong.status_code, "nonsense" in wrong.json()["detail"]) == (422, True)
    made = staff.post("/api/v1/leagues", terms, "application/json")
    assert (made.status_code, made.json()["rules"]["stacking"]) == (201, True)
    route = "/api/v1/leagues/new/roster"
    assert staff.post(route, {"file": io.BytesIO(b"Ism,Familiya\nA,B")}).status_code == 422
    added = staff.post(route, {"file": io.BytesIO(b"Name,ID\nLi,00429")})
    assert (added.status_code, added.json()) == (201, staff.get(route).json())
    assert [row["student_id"] for row in added.json()["items"]] == ["00429"]


@pytest.mark.parametrize("route", ["roster", "export"])
def test_the_roster_and_the_export_are_for_the_staff(course, visit, route):
    readers = (course.staff, course.ada, course.ben, course.cy, course.outsider)
    answers = [visit(user).get(f"/api/v1/leagues/cs1/{route}").status_code for user in readers]
    assert answers == [200, 403, 403, 403, 404]


def test_entrants_are_searched_sorted_and_edited(course, visit):
    staff, address = visit(course.staff), page("entrants", "cs1")
    row = course.league.cohort.roster.get(user=course.dee)
    assert "has that already" in staff.post(page("edit-row", "cs1", row.pk), {"login": "cy"}).text
    staff.post(page("edit-row", "cs1", row.pk), {"name": "Abé Zed"})
    assert names(staff.get(address, {"q": "ABE"})) == ["Abé Zed"]
    assert names(staff.get(address, {"q": "wildcats ben"})) == ["Ben Reed"]
    assert names(staff.get(address, {"sort": "name"}))[:2] == ["Abé Zed", "Ada Reed"]


def test_someone_who_came_by_the_shared_link_is_joined_to_their_row(course, visit):
    staff = visit(course.staff)
    staff.post(page("add-row", "cs1"), {"name": "Eve Moss", "team": "Larks"})
    accept_invite(course.outsider, course.league.invite_code)
    row = course.league.cohort.roster.last()
    staff.post(page("link-row", "cs1", course.outsider.pk), {"row": row.pk})
    person = staff.get(page("student", "cs1", course.outsider.pk)).context["person"]
    assert (person.name, person.team) == ("Eve Moss", "Larks")


def test_a_students_page_has_their_errors_and_removes_them(course, visit):
    staff = visit(course.staff)
    _, solo = course.hand_in()
    make_version(course.league, course.cy, "solo", status="rejected", message="<No play>")
    assert "&lt;No play&gt;" in staff.get(page("student", "cs1", course.cy.pk)).text
    staff.post(page("remove-student", "cs1", course.cy.pk))
    assert staff.get(page("student", "cs1", course.cy.pk)).context["person"].status == "dropped"
    assert solo not in course.league.versions.active()
    assert visit(course.cy).get(reverse("league", args=["cs1"])).status_code == 404


@pytest.fixture
def newcomer(course):
    """An account that was made by following the class's invite."""
    client, invite = Client(), reverse("invite", args=[course.league.invite_code])
    form = {"username": "eve", "password": PASSWORD, "password_again": PASSWORD}
    client.post(f"{reverse('signup')}?next={invite}", form)
    client.post(invite)
    return find_user("eve")


def reset_link(course, visit, user):
    return (
        visit(course.staff)
        .post(page("student-reset", "cs1", user.pk), follow=True)
        .context["reset_link"]
    )


def test_staff_reset_only_an_account_that_their_invite_made(course, visit, newcomer):
    assert Client().get(reset_link(course, visit, newcomer)).status_code == 200
    assert not reset_link(course, visit, course.ada)


@pytest.mark.parametrize("elsewhere", ["league", "bot", "role"])
def test_and_that_has_nothing_else(course, visit, newcomer, elsewhere):
    if elsewhere == "role":
        make_league(organiser=newcomer).memberships.all().delete()
    else:
        other = make_league()
        accept_invite(newcomer, other.invite_code)
        if elsewhere == "bot":
            make_version(other, newcomer)
            other.memberships.filter(user=newcomer).delete()
    assert not reset_link(course, visit, newcomer)


def test_any_other_accounts_link_is_mailed_to_its_owner(course, visit, settings, mailoutbox):
    settings.MAIL_ENABLED = True
    shown = visit(course.staff).post(page("student-reset", "cs1", course.ada.pk), {"mail": ""})
    assert (shown.status_code, [mail.to for mail in mailoutbox]) == (302, [["ada@example.org"]])


def test_an_admin_appoints_an_organiser(course, visit):
    address = reverse("organisers")
    assert visit(course.staff).post(address, {"user": "ada"}).status_code == 403
    admin = visit(make_user(admin=True))
    admin.post(address, {"user": "ADA"})
    assert find_user("ada").is_organiser
    admin.post(address, {"user": "ada", "dismiss": ""})
    assert not find_user("ada").is_organiser


def test_a_students_home_leads_to_their_next_step_in_their_own_league(course, visit):
    make_league("main")

    def step(user):
        home = visit(user).get("/")
        assert 'class="button primary" href="/leagues/main/' not in home.text
        return home.context["agenda"][0].step

    assert [step(course.ben), step(course.cy), step(course.staff)] == [
        "upload",
        "form-team",
        "manage",
    ]
    make_version(course.league, course.ada, status="rejected")
    assert step(course.ben) == "fix"
    make_version(course.league, course.ada)
    assert step(course.ben) == "improve"
    change_league(course.staff, course.league, closes_at=timezone.now())
    assert step(course.ben) == "see-standings"


def test_markdown_is_rendered_and_nothing_else_gets_through(course, visit):
    text = "**Due** <script>x</script> [a](javascript:x) ![b](https://example.org/b.png)"
    change_league(course.staff, course.league, description=text)
    visit(course.staff).post(page("announcements", "cs1"), {"text": f"# News\n{text}"})
    shown = visit(course.cy).get(reverse("league", args=["cs1"])).text
    assert (shown.count("<strong>Due</strong>"), "<h2>News</h2>" in shown) == (2, True)
    for markup in ("<script>x", 'href="javascript', 'src="https'):
        assert markup not in shown


def test_a_rejection_and_a_forced_retirement_are_mailed_once_to_the_team(
    course, settings, mailoutbox
):
    settings.MAIL_ENABLED = True
    pair, solo = course.hand_in()
    retire(course.cy, solo)
    retire(course.staff, pair)
    make_version(course.league, course.cy, "solo", status="rejected", message="No play.")
    send_notices()
    send_notices()
    assert [(mail.to[0], mail.subject) for mail in mailoutbox] == [
        ("ada@example.org", "pair v1 was retired in Cs1"),
        ("ben@example.org", "pair v1 was retired in Cs1"),
        ("cy@example.org", "solo v2 was rejected in Cs1"),
    ]
    assert "No play." in mailoutbox[-1].body


def test_after_the_deadline_pages_give_local_times_and_offer_nothing_they_refuse(course, visit):
    _, solo = course.hand_in()
    cy, bot_page = visit(course.cy), reverse("bot", args=[solo.bot_id])
    assert "Choose this version" in cy.get(bot_page).text
    change_league(course.staff, course.league, closes_at=timezone.now() - timedelta(hours=1))
    assert "Choose this version" not in cy.get(bot_page).text
    refused = cy.post(reverse("upload", args=["cs1"]), {"name": "x", "code": "# my work"}).text
    assert ("Entries closed at <time" in refused, "# my work" in refused) == (True, True)
    disqualify(course.staff, solo.bot, "Copied.")
    assert ">Active<" not in cy.get(bot_page).text


def test_a_league_is_copied_archived_and_deleted(course, visit):
    staff = visit(course.staff)
    course.hand_in()
    course.grade(games=2)
    staff.post(page("next-term", "cs1"), {"name": "CS1"})
    copy = League.objects.get(slug="cs1-2")
    assert (copy.largest_team, copy.public, copy.cohort.roster.count()) == (2, False, 0)
    assert copy.bots.exists()
    assert not copy.bots.filter(house=False).exists()

    staff.post(page("delete-league", "cs1"), {"address": "cs1"})
    staff.post(page("archive", "cs1"))
    assert visit(course.cy).get("/").context["agenda"] == []
    assert "has been archived" in visit(course.cy).get(reverse("upload", args=["cs1"])).text
    staff.post(page("delete-league", "cs1"), {"address": "cs"})
    assert League.objects.filter(slug="cs1").exists()
    staff.post(page("delete-league", "cs1"), {"address": "cs1"})
    assert list(League.objects.all()) == [copy]
    assert find_user("ada").is_active
