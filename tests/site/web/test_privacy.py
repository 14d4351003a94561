"""Who sees what, over every route that names something in a league."""

import pytest
from django.test import Client

from sandbox.host.report import Note
from tests.site.factories import make_match, make_user, make_version, play
from tests.site.web.reading import at
from uno_arena.web.urls import urlpatterns

NAMES_NOTHING_IN_A_LEAGUE = {"first-admin", "reset-password", "invite", "revoke-token", "manual"}
FOR_ADMINS = {"retry-match"}
FOR_A_CLASS = {"team-invite", "own-mark"}  # Tried as each kind of reader in `tests/site/classes`.
ACTIONS = {
    "retire",
    "restore",
    "choose-final",
    "clear-final",
    "challenge",
    "cancel-challenge",
    "leave-team",
}
SECRETS = ["SECRET_SOURCE", "SECRET_PRINT", "SECRET_WARNING", "SECRET_TRIAL", "A test made it fail"]


@pytest.fixture
def routes(league, owner, version, rival):
    """The address of every such route. A new one fails here until it is given arguments."""
    source = "SECRET_SOURCE = 1\ndef play(view):\n    return view.moves[0]\n"
    second = make_version(
        league, owner, "magpie", source=source, warnings=["SECRET_WARNING"], output="SECRET_TRIAL"
    )
    note = Note(0, 0, 0, 0, "print", "SECRET_PRINT")
    match = play(make_match(league, [second, rival]), notes={0: [note]}, failing={0: "crash"})
    arguments = {
        "leagues": [league.slug],
        "bots": [second.bot_id],
        "versions": [second.pk],
        "matches": [match.pk, 1],
    }
    return {
        route.name: at(route.name, *arguments[str(route.pattern).split("/")[0]][: len(wanted)])
        for route in urlpatterns
        if (wanted := route.pattern.converters)
        and route.name not in NAMES_NOTHING_IN_A_LEAGUE | FOR_ADMINS | FOR_A_CLASS
    }


def visit(user, routes):
    client = Client()
    if user:
        client.force_login(user)
    return {
        name: client.post(address) if name in ACTIONS else client.get(address)
        for name, address in routes.items()
    }


def secrets_in(answers):
    everything = b"".join(answer.getvalue() for answer in answers.values()).decode()
    return [secret for secret in SECRETS if secret in everything]


def make_private(league):
    league.public, league.name = False, "Hidden League"
    league.save()


def test_a_private_league_is_not_found_by_an_outsider(league, routes, outsider):
    make_private(league)
    statuses = {name: answer.status_code for name, answer in visit(outsider, routes).items()}
    assert statuses == dict.fromkeys(routes, 404)


def test_a_private_league_is_not_found_by_a_stranger(league, routes):
    make_private(league)
    statuses = {name: answer.status_code for name, answer in visit(None, routes).items()}
    asked_to_sign_in = ACTIONS | {"upload", "team"}
    assert statuses == {name: 302 if name in asked_to_sign_in else 404 for name in routes}


@pytest.mark.parametrize("who", ["owner", "staff", "admin"])
def test_those_with_a_right_see_all_of_a_private_league(league, routes, who, request):
    make_private(league)
    answers = visit(request.getfixturevalue(who), routes)
    statuses = {name: answer.status_code for name, answer in answers.items()}
    assert statuses == {name: 302 if name in ACTIONS else 200 for name in routes}
    assert secrets_in(answers) == SECRETS


@pytest.mark.parametrize("who", ["stranger", "outsider", "opponent"])
def test_others_see_a_public_league_but_no_source_or_output(routes, rival, who):
    user = {"stranger": None, "outsider": make_user(), "opponent": rival.uploaded_by}[who]
    answers = visit(user, routes)
    refused = {name for name, answer in answers.items() if answer.status_code >= 400}
    assert refused == {"version-changes", "version-download"}
    assert secrets_in(answers) == []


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
