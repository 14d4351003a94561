import io
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.utils import timezone

from sandbox.limits import MIB, Limits
from tests.site.factories import SOURCE, make_league, make_staff, make_version
from tests.site.jobs import claim_check
from uno_arena.bots.access import may_inspect, may_read_source
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.bots.lifecycle import check_failed, record_verdict
from uno_arena.bots.models import Bot, Version
from uno_arena.bots.uploads import upload
from uno_arena.core.errors import (
    ConflictError,
    InvalidError,
    NotAllowedError,
    OversizeError,
    RateLimitError,
)
from uno_arena.jobs.leases import MAX_ATTEMPTS
from uno_arena.ladder.scheduling import schedule
from uno_arena.leagues.models import League
from uno_arena.leagues.setup import update_league


@pytest.fixture
def send(owner, league):
    def send(source=SOURCE, name="mine", filename="bot.py", to=league, **options):
        data = source if isinstance(source, bytes) else source.encode()
        return upload(owner, to, name, io.BytesIO(data), filename, **options)

    return send


def test_an_upload_is_kept_as_sent_and_bundled_as_it_will_play(send):
    saved_on_windows = SOURCE.replace("\n", "\r\n").encode("utf-16")
    version, created = send(saved_on_windows, filename="C:\\Users\\ada\\My Bot.py.txt")
    bundle = version.upload.bundle()
    assert (created, version.status, version.filename) == (True, "checking", "My Bot.py.txt")
    assert bytes(version.upload.data) == saved_on_windows
    assert bundle.files[bundle.entry] == SOURCE.encode()


def test_a_known_name_makes_the_next_version_and_only_the_latest_bytes_repeat(send):
    first, _ = send(name="Émile  II")
    second, _ = send(SOURCE + "# 2", name=" e\u0301mile ii ")
    assert (second.bot, second.number) == (first.bot, 2)
    assert send(SOURCE + "# 2", name="Émile II") == (second, False)
    assert send(name="Émile II")[0].number == 3


@pytest.mark.django_db(transaction=True)
def test_the_same_upload_sent_several_times_at_once_makes_one_version(send):
    def created(_):
        try:
            return send()[1]
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(created, range(6))) == Version.objects.count() == 1


def test_a_file_that_the_intake_refuses_is_a_rejected_version_and_the_old_one_plays_on(
    send, league, owner
):
    playing = make_version(league, owner, "mine")
    version, _ = send(b"")
    assert (version.status, version.number) == ("rejected", 2)
    assert "empty" in version.message
    assert list(league.versions.active()) == [playing]


def test_an_endless_upload_is_refused_once_it_passes_the_leagues_limit(owner):
    class Endless:
        served = 0

        def read(self, size):
            self.served += size
            return b"#" * size

    stream = Endless()
    with pytest.raises(OversizeError, match="1 MiB"):
        upload(owner, make_league(limits=Limits(upload_mib=1)), "big", stream, "bot.py")
    assert (stream.served, Bot.objects.count()) == (MIB + 1, 0)


@pytest.mark.parametrize("name", ["", "  ", "x" * 41, "a\0b", "\ud800", "\x1b[31m", "a\u202eb"])
def test_a_name_must_be_short_and_printable(send, name):
    with pytest.raises(InvalidError, match="name"):
        send(name=name)


def test_any_file_name_can_be_stored(send):
    version, _ = send(filename="\0\ud800" + "x" * 300 + "\r\n.py")
    assert Version.objects.get(pk=version.pk).filename == "x" * 97 + ".py"


def test_uploads_are_limited_to_thirty_an_hour_and_a_repeat_is_free(send):
    for number in range(30):
        send(f"{SOURCE}# {number}")
        send(f"{SOURCE}# {number}")
    with pytest.raises(RateLimitError, match="30"):
        send()


def test_the_time_of_receipt_decides_whether_an_upload_is_late(send):
    closed = make_league(closes_at=timezone.now() - timedelta(seconds=1))
    with pytest.raises(NotAllowedError, match="closed"):
        send(to=closed)
    assert send(to=closed, received_at=closed.closes_at)[0].pk == claim_check().subject


def test_a_fourth_bot_is_refused_but_a_new_version_of_the_third_is_not(send, league, owner):
    for name in "abc":
        make_version(league, owner, name)
    with pytest.raises(ConflictError, match="Retire one"):
        send(name="d")
    assert send(SOURCE + "#", name="c")[0].number == 2


def test_a_disqualified_bot_takes_no_new_version(send):
    send()
    Bot.objects.update(disqualified_at=timezone.now())
    with pytest.raises(NotAllowedError, match="disqualified"):
        send(SOURCE + "#")


def test_an_upload_that_hosts_kept_failing_at_is_checked_again_when_it_is_sent_again(send):
    version, _ = send()
    for _ in range(MAX_ATTEMPTS):
        check_failed(claim_check())
    version.refresh_from_db()
    assert version.status == "rejected"
    assert "same file" in version.message
    assert send() == (version, False)
    assert claim_check().subject == version.pk


def test_a_rejected_file_is_judged_again_under_the_limits_as_they_now_are(send, league, staff):
    version, _ = send()
    record_verdict(claim_check(), ok=False, message="It used too much memory.", output="x")
    update_league(staff, league, limits=Limits(memory_mib=512))
    assert send() == (version, False)
    version.refresh_from_db()
    assert (version.status, version.message, version.upload.check_output) == ("checking", "", "")
    record_verdict(claim_check(), ok=True, message="")
    assert list(league.versions.active()) == [version]


def test_judging_again_counts_as_an_upload(send, settings):
    settings.UPLOADS_PER_HOUR = 2
    assert send(b"")[0].message == send(b"")[0].message != ""
    with pytest.raises(RateLimitError):
        send(b"")


def test_an_upload_in_time_joins_a_season_that_ended_while_it_was_read(owner):
    league = make_league(closes_at=timezone.now() - timedelta(seconds=1))

    class Slow(io.BytesIO):
        def read(self, size):
            schedule(league, workers=1)
            assert League.objects.get(pk=league.pk).sealed_at
            return super().read(size)

    file = Slow(SOURCE.encode())
    version, _ = upload(owner, league, "late", file, "bot.py", received_at=league.closes_at)
    schedule(league, workers=1)
    assert not League.objects.get(pk=league.pk).sealed_at
    record_verdict(claim_check(), ok=True, message="")
    schedule(league, workers=1)
    assert League.objects.get(pk=league.pk).sealed_at
    assert Version.objects.get(rating__in_record=True) == version


def test_an_entrant_who_is_disqualified_while_their_upload_is_read_gets_no_version(league, owner):
    class Slow(io.BytesIO):
        def read(self, size):
            league.entrants.create(contact=owner, disqualified_at=timezone.now())
            return super().read(size)

    with pytest.raises(NotAllowedError, match="disqualified"):
        upload(owner, league, "late", Slow(SOURCE.encode()), "bot.py")
    assert not Bot.objects.exists()


def test_source_is_for_the_owner_the_staff_and_the_admins(league, owner, staff, admin, outsider):
    version = make_version(league, owner)
    make_version(league, outsider)
    make_staff(make_league(), outsider)
    viewers = (owner, staff, admin, outsider, AnonymousUser())
    for rule in (may_inspect, may_read_source):
        assert [rule(viewer, version) for viewer in viewers] == [True, True, True, False, False]


@pytest.mark.parametrize("public", [True, False])
def test_a_house_bots_source_is_as_public_as_its_league(db, public):
    league = make_league(public=public)
    add_house_bots(league)
    assert may_read_source(AnonymousUser(), house_versions(league)["counter"]) is public
