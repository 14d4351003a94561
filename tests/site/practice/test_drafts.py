"""The editor's text follows its author's account, and no save loses another's work."""

from django.test import Client
from django.utils import timezone

from tests.site.factories import make_league, make_version
from tests.site.web.reading import at, text_of
from uno_arena.practice.drafts import LARGEST_DRAFT
from uno_arena.practice.models import Draft
from uno_arena.workflows.accounts import delete_account
from uno_workbench.starter import starter_source


def save(client, code, revision=0, **more):
    return client.post(at("draft", "main"), {"code": code, "revision": revision, **more}).json()


def in_editor(user, slug="main", **query):
    client = Client()
    client.force_login(user)
    return client.get(at("upload", slug, **query)).context["form"]["code"].value()


def test_a_draft_opens_with_its_name_and_lesson(author, league):
    save(author, "mine = 1\r\n", name="magpie", lesson=2)
    page = author.get(at("upload", "main")).context
    assert page["form"].initial == {"name": "magpie", "code": "mine = 1\n"}
    assert page["open_stair"].name == "defensive"


def test_a_draft_is_for_one_person_in_one_league_on_any_computer(author, owner, league, staff):
    make_league("other")
    save(author, "mine = 1")
    assert in_editor(owner) == "mine = 1"
    assert in_editor(owner, "other") == in_editor(staff) == starter_source()


def test_a_tab_that_is_behind_is_given_the_newer_code_and_can_then_replace_it(
    author, owner, league
):
    assert save(author, "first") == {"revision": 1}
    assert save(author, "second") == {"other": {"code": "first", "revision": 1}}
    assert in_editor(owner) == "first"
    assert save(author, "second", 1) == {"revision": 2}


def test_a_save_that_is_sent_twice_is_no_conflict(author, league):
    assert [save(author, "same") for _ in range(2)] == [{"revision": 1}] * 2


def test_opening_a_version_leaves_the_draft(author, owner, league):
    save(author, "draft = 1")
    version = make_version(league, owner, source="old = 1")
    assert in_editor(owner, **{"from": version.pk}) == "old = 1"
    assert in_editor(owner) == "draft = 1"


def test_a_draft_past_the_limit_is_refused_and_the_last_is_kept(author, owner, league):
    assert save(author, "#" * LARGEST_DRAFT) == {"revision": 1}
    assert "at most 256 KiB" in save(author, "#" * (LARGEST_DRAFT + 1), 1)["refused"]
    assert len(in_editor(owner)) == LARGEST_DRAFT


def test_odd_input_is_stored_as_text(author, league):
    assert save(author, "</textarea><b>\0", "x", name="n" * 99, lesson="9" * 15) == {"revision": 1}
    assert "&lt;/textarea&gt;&lt;b&gt;" in author.get(at("upload", "main")).text


def test_a_draft_can_still_be_read_when_entries_have_closed(author, league):
    save(author, "mine = 1")
    league.closes_at = timezone.now().replace(year=2020, day=1)
    league.save()
    assert "Your draft mine = 1" in text_of(author.get(at("upload", "main")))


def test_drafts_go_with_the_account(author, owner, league):
    save(author, "mine = 1")
    delete_account(owner)
    assert not Draft.objects.exists()
