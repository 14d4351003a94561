"""A league that is under way keeps its house bots through an upgrade, and they choose as they did.

`released/house-0.2.0.zip` has the files of that release which have since changed.
"""

import hashlib
import io
import zipfile
from datetime import timedelta
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.utils import timezone

from arena.referee.match import Match
from arena.rules.reading import make_rules
from sandbox.backends import open_backend
from sandbox.host.match import play_match
from sandbox.intake import house_bundle, read_upload
from sandbox.limits import Limits
from tests.site.factories import SOURCE, make_version
from tests.site.jobs import do_all
from tests.site.web.reading import at, text_of
from uno_arena.bots.house import add_house_bots, house_versions, switch_house_bots
from uno_arena.bots.models import Version
from uno_arena.bots.pieces import Pieces
from uno_arena.bots.storage import save_upload
from uno_arena.bots.uploads import bundle_of
from uno_arena.core.errors import ConflictError, NotAllowedError
from uno_arena.jobs.kinds import practice
from uno_arena.jobs.models import Job
from uno_arena.leagues.models import League
from uno_arena.practice.models import PracticeGame, Trial

RELEASED = Path(__file__).with_name("released") / "house-0.2.0.zip"
CHANGED = ["counter", "master", "search"]
migration = import_module("uno_arena.bots.migrations.0011_house_bots_choose_as_they_did")


def store_as_released(league):
    add_house_bots(league)
    with zipfile.ZipFile(RELEASED) as files:
        for name in files.namelist():
            data, version = files.read(name), house_versions(league)[Path(name).stem]
            save_upload(version, Pieces(data, read_upload(io.BytesIO(data), name, Limits())))
            Version.objects.filter(pk=version.pk).update(sha256=hashlib.sha256(data).hexdigest())


def set_deadline(league):
    League.objects.filter(pk=league.pk).update(closes_at=timezone.now() + timedelta(days=7))


def upgrade(league):
    migration.make_them_stand_alone(apps, None)
    add_house_bots(league)


def replaced(league):
    active = league.versions.active().filter(bot__house=True)
    assert active.count() == 6
    return sorted(active.filter(number=2).values_list("bot__name", flat=True))


@pytest.fixture
def kept(league):
    store_as_released(league)
    set_deadline(league)
    make_version(league)
    upgrade(league)
    return house_versions(league)


@pytest.fixture(scope="module")
def backend():
    return open_backend("bubblewrap")


@pytest.mark.parametrize(
    ("deadline", "entry", "expected"),
    [
        (True, "active", []),
        (True, "checking", []),
        (True, "rejected", CHANGED),
        (True, None, CHANGED),
        (False, "active", CHANGED),
    ],
)
def test_only_a_league_with_a_deadline_and_entries_keeps_them(league, deadline, entry, expected):
    store_as_released(league)
    if deadline:
        set_deadline(league)
    if entry:
        make_version(league, status=entry)
    upgrade(league)
    assert replaced(league) == expected


# A hash of the choices in each match, as that release played it.
@pytest.mark.parametrize(
    ("name", "preset", "rounds", "choices"),
    [
        ("counter", "classic", 12, "fb5760c9bdb0"),
        ("master", "house", 100, "e54438e0ea03"),
        ("master", "flip", 4, "1e58d763e133"),
        ("search", "classic", 1, "3049f874841b"),
        ("search", "house", 1, "591898dbc33a"),
        ("search", "attack", 1, "a11b0561cf7a"),
        ("search", "flip", 1, "82cab12b729c"),
        ("search", "no-mercy", 1, "8b278f369535"),
    ],
)
def test_a_kept_bot_chooses_as_it_did(kept, backend, name, preset, rounds, choices):
    match = Match("kept", make_rules({"preset": preset, "rounds": rounds}), (name, "offensive"), 1)
    # `search` must never be cut short by its clock. The others were held to no limit.
    seconds = 600 if name == "search" else 0.1
    limits = Limits(cpu_seconds=seconds, cpu_ms_per_decision=0, memory_mib=64, kernel=False)
    bundles = [bundle_of(kept[name].pk), house_bundle("offensive")]
    games = play_match(match, bundles, backend, limits).record.games
    assert hashlib.sha256(b"".join(game.choices for game in games)).hexdigest()[:12] == choices


def test_a_kept_bot_is_downloaded_as_it_was(kept):
    with zipfile.ZipFile(RELEASED) as files:
        for name in files.namelist():
            assert kept[Path(name).stem].upload.data == files.read(name)


def test_a_house_bot_stored_today_leans_on_no_other():
    for name in CHANGED:
        assert not any(b"arena.house" in data for data in house_bundle(name).files.values())


def test_staff_are_told_what_a_switch_does_and_can_make_it(client, league, staff, kept):
    client.force_login(staff)
    before = text_of(client.get(at("manage", "main")))
    assert "has kept counter v1, search v1, master v1" in before
    assert "ratings and ranks may move" in before
    after = text_of(client.post(at("switch-house-bots", "main"), follow=True))
    assert "The ladder now has counter v2, search v2, master v2." in after
    assert "Switch to the new house bots" not in after
    assert replaced(league) == CHANGED
    assert bundle_of(house_versions(league)["master"].pk) == house_bundle("master")
    assert switch_house_bots(staff, league) == []


def test_no_entrant_can_switch_and_nobody_once_the_season_is_over(league, owner, staff, kept):
    with pytest.raises(NotAllowedError):
        switch_house_bots(owner, league)
    League.objects.update(sealed_at=timezone.now())
    with pytest.raises(ConflictError, match="season is over"):
        switch_house_bots(staff, league)
    assert replaced(league) == []


def test_a_trial_meets_the_kept_version(client, owner, kept, backend, monkeypatch):
    seated = []

    def watched(plan, bundles, *args, **keywords):
        seated.extend(bundles)
        return play_match(plan, bundles, *args, **keywords)

    monkeypatch.setattr(practice, "play_match", watched)
    client.force_login(owner)
    client.post(at("try", "main"), {"code": SOURCE, "opponent": "counter"})
    do_all(Job.Kind.TRIAL, backend)
    assert seated[1] == bundle_of(kept["counter"].pk) != house_bundle("counter")
    assert Trial.objects.get().match


def test_a_visitor_meets_the_kept_version_by_hand(client, kept, backend, monkeypatch):
    monkeypatch.setattr(practice, "WAIT_SECONDS", 0)
    page = client.post(at("play", "main"), {"seat1": kept["master"].pk}).url
    assert PracticeGame.objects.get().uploaded == {1: kept["master"].pk}
    replies = 0
    while replies < 3 and (state := client.get(f"{page}moves/").json())["status"] != "over":
        if state["status"] == "waiting":
            assert do_all(Job.Kind.REPLY, backend) == 1
            replies += 1
        else:
            client.post(f"{page}moves/", {"move": state["moves"][0]["move"], "turn": state["turn"]})
    assert replies == 3
    assert not PracticeGame.objects.get().message
