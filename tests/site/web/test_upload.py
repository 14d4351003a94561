import io
import zipfile
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from arena.rules import REVISION
from sandbox.limits import MIB, Limits
from tests.site.factories import SOURCE, make_league, make_user, make_version
from tests.site.jobs import claim_check
from tests.site.web.reading import at, keeps_refreshing, text_of
from uno_arena.bots.lifecycle import record_verdict
from uno_arena.bots.models import Version
from uno_arena.entrants.teams import create_team, join_team
from uno_arena.jobs.models import Worker
from uno_workbench.starter import starter_source

FORM = at("upload", "main")


def send(client, data=SOURCE, filename="bot.py", to=FORM):
    file = SimpleUploadedFile(filename, data.encode() if isinstance(data, str) else data)
    return client.post(to, {"name": "magpie", "file": file, "code": "# the editor"}, follow=True)


def stored():
    return bytes(Version.objects.latest("pk").upload.data)


def test_the_editor_starts_with_the_starter_bot(author, league):
    assert " ".join(starter_source().split()) in text_of(author.get(FORM))


def test_code_from_the_editor_is_stored_as_it_was_typed(author, league):
    author.post(FORM, {"name": "magpie", "code": SOURCE.replace("\n", "\r\n")})
    assert stored() == SOURCE.encode()


def test_a_chosen_file_wins_over_the_editor_and_downloads_unchanged(author, league):
    data = SOURCE.encode("utf-16")
    page = send(author, data, "My Bot.py.txt")
    download = author.get(at("version-download", Version.objects.get().pk))
    assert "return view.moves[0]" in text_of(page)
    assert download.getvalue() == data
    assert download["Content-Disposition"] == 'attachment; filename="My Bot.py.txt"'


def test_the_page_follows_the_check_until_it_is_rejected(author, version):
    page = send(author, "import torch\n")
    assert "Checking version 2" in text_of(page)
    assert keeps_refreshing(page)
    record_verdict(claim_check(), ok=False, message='bot.py, line 1: "torch" is missing.')
    verdict = author.get(page.request["PATH_INFO"], headers={"HX-Request": "true"})
    assert 'bot.py, line 1: "torch" is missing.' in text_of(verdict)
    assert not keeps_refreshing(verdict)
    assert list(Version.objects.active()) == [version]


def test_an_empty_file_gets_the_intakes_own_words(author, league):
    page = text_of(send(author, b""))
    assert Version.objects.get().message in page
    assert "rejected" in page


def test_the_same_bytes_make_no_new_version(author, version):
    assert "This is the same as version 1" in text_of(send(author))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": "magpie", "code": " \n"}, "Choose a file, or write the bot here"),
        ({"name": "", "code": "my_work = 1"}, "required"),
        ({"name": "a\x1b[31m", "code": "my_work = 1"}, "printable characters"),
    ],
)
def test_a_refused_form_says_why_and_keeps_the_code(author, league, fields, message):
    page = text_of(author.post(FORM, fields))
    assert message in page
    assert fields["code"].strip() in page
    assert not Version.objects.exists()


def test_a_late_upload_is_refused_and_its_code_is_kept(author, league):
    league.closes_at = timezone.now() - timedelta(seconds=1)
    league.save()
    assert "<textarea" not in author.get(FORM).text
    page = text_of(author.post(FORM, {"name": "late", "code": "my_work = 1"}))
    assert "Entries closed at" in page
    assert "my_work = 1" in page


def test_a_file_at_the_limit_is_taken_and_one_past_it_is_not(author):
    make_league("small", limits=Limits(upload_mib=1))
    form, full = at("upload", "small"), SOURCE.ljust(MIB, "\n")
    assert "1 MiB" in send(author, full + "\n", to=form).context["form"].errors["file"][0]
    assert "Checking version 1" in text_of(send(author, full, to=form))


class Unread(io.RawIOBase):
    def read(self, size=-1):
        raise AssertionError("The body was read.")


@pytest.mark.parametrize("page", [FORM, at("signin")])
def test_an_oversized_body_is_refused_unread(owner, league, page):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner)
    client.get(FORM)
    answer = client.post(page, {}, CONTENT_LENGTH=str(2**40), **{"wsgi.input": Unread()})
    assert answer.status_code == 413
    assert "at most" in text_of(answer)


def test_the_upload_form_still_needs_its_csrf_token(owner, league):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner)
    answer = send(client)
    assert answer.status_code == 403
    assert "That form has expired" in text_of(answer)


def test_the_site_says_why_uploads_wait_until_a_sandbox_is_sound(author, league):
    Worker.objects.create(name="w", revision=REVISION, problem="Memory is not limited.")
    assert "Memory is not limited." in text_of(author.get(FORM))
    assert "Memory is not limited." in text_of(send(author))
    Worker.objects.update(fit=True, problem="")
    assert "Nothing is being played" not in text_of(author.get(FORM))


def test_the_editor_opens_ones_own_version_and_no_one_elses(author, league, owner):
    own = make_version(league, owner, source="mine = 1")
    theirs = make_version(league, source="theirs = 1")
    assert "mine = 1" in text_of(author.get(f"{FORM}?from={own.pk}"))
    assert "theirs" not in text_of(author.get(f"{FORM}?from={theirs.pk}"))


def test_each_file_of_a_zip_can_be_read_but_not_edited_alone(author, league):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("bot.py", SOURCE)
        files.writestr("tactics/bold.py", "BOLD = True")
        files.writestr("weights.bin", b"\0\1")
    send(author, archive.getvalue(), "bot.zip")
    pk = Version.objects.get().pk
    assert "BOLD = True" in text_of(author.get(at("version", pk, file="tactics/bold.py")))
    assert "be shown here" in text_of(author.get(at("version", pk, file="weights.bin")))
    page = author.get(f"{FORM}?from={pk}")
    assert "The editor holds one text file" in text_of(page)
    assert page.context["form"]["code"].value() == starter_source()


def test_an_upload_from_the_workspace_is_answered_in_its_console(author, league):
    def upload(name):
        answer = author.post(FORM, {"name": name, "code": SOURCE}, headers={"HX-Request": "true"})
        assert "<html" not in answer.text
        return text_of(answer)

    assert upload("") == "Bot name: This field is required."
    assert upload("magpie") == "magpie, version 1"
    assert "there is no new one" in upload("magpie")
    league.closes_at = timezone.now() - timedelta(seconds=1)
    league.save()
    assert "Entries closed at" in upload("late")
    assert Version.objects.count() == 1


def test_teammates_start_from_each_others_versions(author, owner):
    league, mate = make_league("pairs", largest_team=2), make_user("mate")
    join_team(mate, create_team(owner, league, "Owls").invite_code)
    version = make_version(league, mate, "owl", source="ours = 1")
    make_version(league, name="stranger")
    listed = text_of(author.get(at("upload", "pairs")))
    assert "owl, version 1By mate" in listed
    assert "stranger" not in listed
    form = author.get(at("upload", "pairs", **{"from": version.pk})).context["form"]
    assert (form["name"].value(), form["code"].value()) == ("owl", "ours = 1")
