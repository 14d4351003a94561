from datetime import timedelta

import pytest
from django.utils import timezone

from sandbox.limits import MIB, Limits
from tests.site.factories import SOURCE, make_league
from uno_arena.bots.models import Version

pytestmark = pytest.mark.usefixtures("league")

ROUTE = "/api/v1/leagues/main/bots"


def test_a_known_name_makes_the_next_version_and_the_same_bytes_make_none(api, owner):
    ada = api(owner)
    first, second, again = (
        ada.upload(),
        ada.upload(source=f"{SOURCE}#"),
        ada.upload(source=f"{SOURCE}#"),
    )
    assert [answer.status_code for answer in (first, second, again)] == [201, 201, 200]
    assert first.json().items() >= {"name": "mine", "version": 1, "status": "checking"}.items()
    assert second.json()["version"] == 2
    assert again.json() == second.json()


def test_the_source_comes_back_byte_for_byte_as_an_attachment(api, owner):
    ada, saved = api(owner), SOURCE.replace("\n", "\r\n").encode("utf-16")
    version = ada.upload(source=saved, filename="Zoë's <b>bot.py").json()
    answer = ada.get(f"/versions/{version['id']}/source")
    assert answer.getvalue() == saved
    assert answer["Content-Type"] == "application/octet-stream"
    assert answer["Content-Disposition"].startswith("attachment")


def test_a_part_with_no_file_name_is_pasted_code(api, owner):
    answer = api(owner).client.post(ROUTE, {"name": "pasted", "file": SOURCE})
    assert (answer.status_code, answer.json()["status"]) == (201, "checking")


def test_an_empty_file_is_a_rejected_version_with_the_cause(api, owner):
    version = api(owner).upload(source="").json()
    assert version["status"] == "rejected"
    assert "empty" in version["message"]


@pytest.mark.parametrize("name", ["", " ", "a\0b", "x" * 41])
def test_a_bad_name_is_refused(api, owner, name):
    answer = api(owner).upload(name)
    assert answer.status_code == 422
    assert "name of 1 to 40" in answer.json()["detail"]


def test_a_missing_file_is_refused_with_an_example(api, owner):
    answer = api(owner).client.post(ROUTE, {"name": "mine"})
    assert answer.status_code == 422
    assert "-F file=@bot.py" in answer.json()["detail"]


def test_an_oversized_upload_is_refused_before_its_body_is_read(api, owner):
    answer = api(owner).client.post(
        ROUTE, {}, CONTENT_LENGTH=str(2**40), **{"wsgi.input": Unread()}
    )
    assert answer.status_code == 413
    assert "10 MiB" in answer.json()["detail"]


def test_the_leagues_own_limit_holds_to_the_byte(api, owner):
    make_league("small", limits=Limits(upload_mib=1))
    ada, full = api(owner), SOURCE.ljust(MIB, "\n")
    assert ada.upload(source=full + "\n", league="small").status_code == 413
    assert ada.upload(source=full, league="small").status_code == 201


def test_a_chunked_upload_is_told_to_give_its_length(api, owner):
    headers = {"Transfer-Encoding": "chunked"}
    assert api(owner).client.post(ROUTE, CONTENT_LENGTH="", headers=headers).status_code == 411


def test_the_rate_limit_says_how_long_to_wait(api, owner, settings):
    settings.UPLOADS_PER_HOUR = 1
    ada = api(owner)
    ada.upload("one")
    answer = ada.upload("two")
    assert answer.status_code == 429
    assert 0 < int(answer["Retry-After"]) <= 3600


def test_a_late_upload_is_refused_and_not_kept(api, owner):
    make_league("over", closes_at=timezone.now() - timedelta(seconds=1))
    answer = api(owner).upload(league="over")
    assert answer.status_code == 403
    assert "closed" in answer.json()["detail"]
    assert not Version.objects.exists()


class Unread:
    def read(self, *_):
        raise AssertionError("The body was read.")

    readline = read
