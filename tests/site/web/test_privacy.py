"""Who may reach what, over every route that the root resolver has.

A new route fails here until it is put in one of the lists below.
"""

import io
import re
from types import SimpleNamespace

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse

from arena.rules import Rules
from sandbox.host.report import Note
from tests.site.factories import (
    SOURCE,
    add_student,
    claim,
    make_league,
    make_match,
    make_user,
    make_version,
    outcome_of,
    play,
)
from tests.site.tournaments.contest import started
from tests.site.web.reading import at
from uno_arena.accounts.tokens import issue_token
from uno_arena.bots.uploads import bundle_of
from uno_arena.classroom.marking import set_released
from uno_arena.classroom.models import Course, Criterion
from uno_arena.classroom.requests import ask_for_regrade
from uno_arena.classroom.runs import plan_grading, start_run
from uno_arena.classroom.schemes import save_scheme
from uno_arena.entrants.teams import create_team
from uno_arena.flags.handouts import add_handout
from uno_arena.leagues.members import set_role
from uno_arena.lms.models import Context, Platform
from uno_arena.practice.by_hand import start_game
from uno_arena.practice.drafts import save_draft
from uno_arena.practice.trials import finish_trial, start_trial
from uno_arena.workflows.tournaments import advance

#: They name nothing in a league, or a secret in the address is what opens them.
OPEN = """
    home leagues guide manual favicon health metrics signup signin signout first-admin
    forgotten-password reset-password invite guest-final no-such-api-route api:api-root
    api:openapi-json api:openapi-view api:list_leagues api:create_league admin:login kit
    api:list_courses api:create_course school-signin openid_connect_callback lti-keys lti-register
    lti-login lti-launch lti-enter lti-choose
"""
#: For anyone who may see the league, signed in or not.
SPECTATORS = """
    league league-activity league-leaders league-rules league-matches bot version version-changes
    version-download version-review match match-log match-review replay transcript review
    tournaments tournament present play api:get_league api:get_ladder api:upload_bot api:list_bots
    api:get_bot api:list_versions api:get_rating_history api:get_version api:get_source api:get_diff
    api:get_profile api:get_head_to_head api:list_matches api:get_match api:get_log api:list_games
    api:get_replay api:list_tournaments api:get_tournament api:get_placings api:list_duels
    api:get_league_scheme match-playback wall wall-board wall-showing
"""
#: For any account. They concern only that account.
ACCOUNTS = """
    account change-password change-email delete-account revoke-token api:get_account
    api:change_password api:change_email api:delete_own_account api:list_own_bots api:list_tokens
    api:make_token api:join_league link-school unlink-school
"""
#: For an account that may see the league. The operation checks what else it needs.
MEMBERS = """
    upload try team leave-team team-invite own-mark retire restore choose-final clear-final
    challenge cancel-challenge api:retire_version api:restore_version api:challenge
    api:cancel_challenge api:get_notes api:start_game api:get_entry api:choose_entry
    api:get_own_mark course estimate api:get_course api:get_estimate api:ask_for_regrade
    api:list_own_requests draft
"""
#: For the one person whose practice or token it is. A guest can have a game by hand.
GUESTS_OWN = "practice practice-moves leave-practice"
OWN = "trial trial-game trial-review api:get_game api:make_move api:leave_game api:revoke_token"
STAFF = """
    manage settings close renew-invite staff remove-staff announcements remove-announcement
    publish make-secret api:set_published switch-house-bots
    next-term archive delete-league rebuild reinstate-entrant void disqualify reinstate
    new-tournament new-grading cancel hide-results publish-results invite-guests end-guests entrants
    student extend set-team link-row student-reset remove-student return-student erase-student
    roster add-row edit-row remove-person invites-csv ladder-csv ladder-xlsx sources tournament-csv
    tournament-xlsx tournament-sources marks scheme adjust mark-history regrade play-more release
    gradebook flags flag dismiss-flag reopen-flag api:set_team api:get_roster api:add_roster
    api:export_ladder api:export_tournament api:start_run api:set_scheme api:list_marks api:adjust
    api:regrade api:list_changes api:play_more api:release api:export_marks api:list_flags
    add-handout remove-handout api:add_handout make-course new-assignment rename-course copy-course
    delete-course course-gradebook course-file league-gradebook league-scheme answer api:answer
    api:get_course_roster api:add_course_roster api:export_course api:set_league_scheme course-lms
"""
#: As are all of Django's own admin pages, which `tests/site/operations` tries.
ADMINS = """
    new-league new-course organisers reset-link status retry-matches retry-match platforms platform
    delete-platform new-lti-key lti-approve
"""

LISTS = [OPEN, SPECTATORS, ACCOUNTS, MEMBERS, GUESTS_OWN, OWN, STAFF, ADMINS]
SECRETS = ["SECRET_SOURCE", "SECRET_PRINT", "SECRET_WARNING", "SECRET_TRIAL", "A test made it fail"]
SECRETS += ["SECRET_REQUEST"]
#: Valid for every route of the API, so that each gets as far as looking at who is asking.
BODY = {"baseline_ids": [], "lines": [], "released": True, "usernames": ["owner"], "team": None}
BODY |= {"opponent_id": 0, "version_id": None, "opponent_ids": [], "move": "draw"}
BODY |= {"published": True, "text": "Why?", "comment": "Good."}
#: These two share an address, and are for different readers.
ONE_METHOD = {"api:get_league_scheme": ["get"], "api:set_league_scheme": ["put"]}
#: A change to anything but a session, a token's last use or a rate limit's count.
WRITE = re.compile(r'(INSERT|UPDATE|DELETE)[A-Z ]* "(?!django_|accounts_token|core_attempt)')


def every_route(resolver=None, prefix="", namespace=""):
    for entry in (resolver or get_resolver()).url_patterns:
        pattern = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            inner = f"{entry.namespace}:" if entry.namespace else namespace
            yield from every_route(entry, pattern, inner)
        else:
            yield f"{namespace}{entry.name}", pattern, entry.callback


ROUTES = {name: pattern for name, pattern, _ in every_route()}


def test_every_route_is_listed_once():
    listed = " ".join(LISTS).split()
    ours = [name for name in ROUTES if name == "admin:login" or not name.startswith("admin:")]
    assert sorted(listed) == sorted(ours)


def test_a_page_needs_an_account_unless_it_is_listed_as_public():
    public = {
        name
        for name, _, view in every_route()
        if not getattr(view, "login_required", True) and not name.startswith("api:")
    }
    listed = f"{OPEN} {SPECTATORS} {GUESTS_OWN}".split()
    assert public == {name for name in listed if not name.startswith("api:")}


@pytest.fixture
def site(owner):
    """A private class, with a row for every route to name."""
    league = make_league("main", public=False, largest_team=2, rules=Rules(rounds=1))
    staff, row = league.created_by, add_student(league, "Owner", owner, section="A")
    course = Course.objects.create(cohort=league.cohort, slug="uno", name="Uno")
    team, first = create_team(owner, league, "Owls"), make_version(league, owner, "magpie")
    source = f"SECRET_SOURCE = 1\n{SOURCE}"
    version = make_version(
        league, owner, "magpie", source=source, warnings=["SECRET_WARNING"], output="SECRET_TRIAL"
    )
    rival = make_version(league, name="heron")
    note = Note(0, 0, 0, 0, "print", "SECRET_PRINT")
    match = play(make_match(league, [version, rival]), notes={0: [note]}, failing={0: "crash"})
    final = started(staff, league, "round-robin", games=2)
    model = make_version(league, staff, "model")
    run = start_run(plan_grading(staff, league, name="Marks", baselines=[model], games=2))
    while duels := advance(workers=2):
        for duel in duels:
            play(duel)
    set_released(staff, run, released=True)
    save_scheme(staff, league, [Criterion(baseline=model, points=1)])
    ask_for_regrade(owner, run, "SECRET_REQUEST")
    flag = league.flags.create(
        kind="thrown",
        version=version,
        other=rival,
        strength=1,
        evidence={"matches": [], "ladder": None},
    )
    game = start_game(owner, league, [rival.pk], visitor="owner")
    trial = start_trial(owner, league, "random", io.BytesIO(SOURCE.encode()), "bot.py")
    outcome = outcome_of(make_match(league, [version, rival]))
    finish_trial(claim(trial), bundle_of(version.pk), outcome)
    save_draft(owner, league, name="", code="SECRET_DRAFT", lesson=0, revision=0)
    by_path = {
        "leagues": league.slug,
        "courses": course.slug,
        "entrants": owner.pk,
        "people": owner.username,
        "staff": staff.pk,
        "roster": row.pk,
        "announcements": league.announcements.create(text="Hello").pk,
        "reinstate": team.pk,
        "teams": team.invite_code,
        "bots": version.bot_id,
        "versions": version.pk,
        "diff": first.pk,
        "matches": match.pk,
        "retry": match.pk,
        "games": 1,
        "seats": 0,
        "tournaments": final.pk,
        "flags": flag.pk,
        "handouts": add_handout(staff, league, io.BytesIO(b"x = 1"), "x.py").pk,
        "play": game.pk,
        "practice": game.pk,
        "trials": trial.pk,
        "tokens": issue_token(owner)[0].pk,
        "invites": "unknown",
        "school": 1,
        "platforms": Context.objects.create(
            platform=Platform.objects.create(), course=course
        ).platform_id,
    }

    def address(name):
        pattern = ROUTES[name].replace("<slug:layout>.<slug:ending>", "canvas.csv")
        of_a_run = re.search(
            "/(marks?|scheme|regrade|history|more-games|release|gradebook)", pattern
        )
        ids = by_path | {"marks": owner.username if name.startswith("api:") else owner.pk}
        ids |= {"tournaments": run.pk} if of_a_run else {}
        return "/" + re.sub(r"(\w+)/<[^>]+>", lambda part: f"{part[1]}/{ids[part[1]]}", pattern)

    return SimpleNamespace(league=league, staff=staff, classmate=rival.uploaded_by, address=address)


def sweep(site, user, *lists):
    """Send every method that each route takes, and undo whatever that did."""
    client, answers = Client(), {}
    if user:
        client = Client(headers={"Authorization": f"Bearer {issue_token(user)[1]}"})
        client.force_login(user)
    for name in " ".join(lists).split():
        address, is_api = site.address(name), name.startswith("api:")
        methods = ("get", "post", "put", "delete") if is_api else ("get", "post")
        for method in ONE_METHOD.get(name, methods):
            sent = [BODY, "application/json"] if is_api and method != "get" else []
            if name == "adjust" and method == "post":
                sent = [{"comment": "Good."}]
            if address.endswith(("/roster", "/handouts")) and method == "post":
                sent = [{"file": io.BytesIO(b"Name\nLi")}]
            with transaction.atomic(), CaptureQueriesContext(connection) as queries:
                answer = getattr(client, method)(address, *sent)
                answer.wrote = any(WRITE.match(query["sql"]) for query in queries)
                answer.body = answer.getvalue().decode(errors="replace")
                transaction.set_rollback(True)
            if answer.status_code != 405:
                answers[name, method] = answer
        assert any(tried == name for tried, _ in answers), name
    return answers


def asks_to_sign_in(answer):
    doors = (reverse("signin"), reverse("signup"))
    return answer.status_code == 401 or answer.get("Location", "").startswith(doors)


def where(answers, is_wrong):
    return {route: answer.status_code for route, answer in answers.items() if is_wrong(answer)}


def secrets_in(answers):
    everything = "".join(answer.body for answer in answers.values())
    return [secret for secret in SECRETS if secret in everything]


def test_a_visitor_is_asked_to_sign_in_and_finds_no_private_league(site):
    closed = sweep(site, None, ACCOUNTS, MEMBERS, OWN, STAFF, ADMINS)
    assert where(closed, lambda answer: not asks_to_sign_in(answer)) == {}
    public = sweep(site, None, SPECTATORS, GUESTS_OWN)
    assert where(public, lambda answer: answer.status_code != 404) == {
        ("api:upload_bot", "post"): 401,
        ("api:list_bots", "post"): 401,
    }


def test_a_private_league_is_not_found_by_an_outsider(site, outsider):
    answers = sweep(site, outsider, SPECTATORS, MEMBERS, GUESTS_OWN, OWN, STAFF)
    gone = {("team-invite", "get"): 410, ("team-invite", "post"): 410}
    assert where(answers, lambda answer: answer.status_code != 404) == gone


@pytest.mark.parametrize("public", [False, True])
def test_a_classmate_is_refused_what_is_for_others_and_reads_no_secret(site, public):
    site.league.public = public
    site.league.save()
    refused = sweep(site, site.classmate, GUESTS_OWN, OWN, STAFF, ADMINS)
    assert where(refused, lambda answer: answer.status_code not in (403, 404)) == {}
    assert secrets_in(refused | sweep(site, site.classmate, SPECTATORS, MEMBERS, ACCOUNTS)) == []


def test_a_visitor_sees_a_public_league_but_no_source_or_output(site):
    site.league.public = True
    site.league.save()
    read = {route: each for route, each in sweep(site, None, SPECTATORS).items() if "get" in route}
    refused = where(read, lambda answer: answer.status_code >= 400 or asks_to_sign_in(answer))
    private = ("version-changes", "version-download", "api:get_source", "api:get_diff")
    assert refused == {(name, "get"): 403 for name in private}
    assert secrets_in(read) == []


@pytest.mark.parametrize("who", ["owner", "staff", "admin"])
def test_those_with_a_right_reach_it_all(site, owner, admin, who):
    """This also shows that the refusals above were for rows that exist."""
    user, lists = {
        "owner": (owner, [MEMBERS, GUESTS_OWN, OWN, ACCOUNTS]),
        "staff": (site.staff, [STAFF]),
        "admin": (admin, [STAFF, ADMINS]),
    }[who]
    answers = sweep(site, user, SPECTATORS, *lists)
    refused = where(answers, lambda answer: answer.status_code in (401, 403, 404))
    # These name a second row in their body, which the sweep leaves out, or are for a challenge.
    assert {name for name, _ in refused} <= {"link-row", "api:challenge", "api:cancel_challenge"}
    assert secrets_in(answers) == SECRETS
    assert any("SECRET_DRAFT" in each.body for each in answers.values()) == (who == "owner")


#: All that an assistant can change. The rest of `STAFF` is for reading, or for teachers.
ASSISTANTS_WRITE = "adjust answer regrade api:adjust api:answer api:regrade"


def assistant_of(site, *sections):
    user = make_user()
    set_role(site.staff, site.league, user, "staff", assistant=True, sections=sections)
    return user


def test_an_assistant_reads_it_all_but_only_marks_and_answers(site):
    assistant = assistant_of(site)
    answers = sweep(site, assistant, STAFF)
    assert secrets_in(answers | sweep(site, assistant, SPECTATORS)) == SECRETS
    writes = {name for (name, _), answer in answers.items() if answer.wrote}
    asks_for_a_search = {"flags", "api:list_flags"}
    assert writes - asks_for_a_search <= set(ASSISTANTS_WRITE.split())
    assert writes >= {"adjust", "api:adjust", "api:answer"}
    code = site.league.invite_code
    assert [route for route, answer in answers.items() if code in answer.body] == []


def test_an_assistant_for_another_section_learns_nothing_of_a_student(site):
    answers = sweep(site, assistant_of(site, "B"), SPECTATORS, MEMBERS, STAFF)
    assert secrets_in(answers) == []
    assert [route for route, answer in answers.items() if "Owner<" in answer.body] == []
    assert {name for (name, _), each in answers.items() if each.wrote}.isdisjoint(STAFF.split())
    own = sweep(site, assistant_of(site, "A"), SPECTATORS, STAFF)
    assert {"SECRET_SOURCE", "SECRET_REQUEST"} <= set(secrets_in(own))


def make_private(league):
    league.public, league.name = False, "Hidden League"
    league.save()


@pytest.mark.parametrize("page", ["home", "leagues", "account"])
def test_no_list_names_a_private_league_to_an_outsider(client, league, match, outsider, page):
    make_private(league)
    client.force_login(outsider)
    answer = client.get(at(page))
    assert answer.status_code == 200
    assert "Hidden League" not in answer.text
    assert "magpie" not in answer.text


def test_a_match_on_secret_boards_is_for_the_staff_alone(author, league, version, rival, staff):
    match = play(make_match(league, [version, rival], rated=False, staff_only=True))
    pages = [at("match", match.pk), at("match-log", match.pk), at("replay", match.pk, 1)]
    lists = [at("league-matches", "main"), at("league-matches", "main", version=version.pk)]
    assert [author.get(page).status_code for page in pages] == [404] * 3
    assert not any(pages[0] in author.get(page).text for page in [*lists, at("home")])
    author.force_login(staff)
    assert [author.get(page).status_code for page in pages] == [200] * 3
    assert all(pages[0] in author.get(page).text for page in lists)
