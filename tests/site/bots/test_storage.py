"""Uploads are stored as shared, compressed pieces, and come back exactly."""

import io
import random
import zipfile

import pytest
from django.db.models import Sum
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.intake import read_upload
from sandbox.limits import MIB, Limits
from tests.site.factories import SOURCE, make_league, make_user
from uno_arena.bots.models import Piece
from uno_arena.bots.pieces import Pieces, bundle_from, upload_from
from uno_arena.bots.uploads import bundle_of, upload
from uno_arena.core.errors import OversizeError
from uno_arena.workflows.accounts import delete_account
from uno_arena.workflows.leagues import delete_league, set_archived

MODEL = random.Random(1).randbytes(3 * MIB // 2)


def zipped(files, method=zipfile.ZIP_DEFLATED, prefix=b""):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return prefix + out.getvalue()


def send(user, league, model, number=0, **options):
    data = zipped({"bot.py": f"{SOURCE}# {number}", "model.bin": model}, **options)
    version, _ = upload(user, league, "mine", io.BytesIO(data), "mine.zip")
    assert (version.upload.data, bundle_of(version.pk).files["model.bin"]) == (data, model)
    return version


def stored_bytes():
    return Piece.objects.aggregate(total=Sum("size", default=0))["total"]


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED])
def test_a_model_is_stored_once_however_many_versions_and_people_have_it(league, owner, method):
    for number, user in enumerate([owner, owner, make_user()]):
        send(user, league, MODEL, number, method=method)
    assert len(MODEL) < stored_bytes() < 1.01 * len(MODEL)


def test_a_zip_that_unpacks_to_much_takes_no_more_room_than_itself(league, owner):
    version = send(owner, league, bytes(20 * MIB))
    assert stored_bytes() < version.size < 30_000


@given(
    st.dictionaries(
        st.sampled_from(["a.bin", "b.bin", "data/c.txt", "helper.py", ".git/index"]),
        st.tuples(st.integers(0, 2), st.sampled_from([0, 9, 1500, 5000])),
    ),
    st.sampled_from([zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED]),
    st.sampled_from([b"", b"#!/bin/sh\n"]),
)
@settings(derandomize=True, deadline=None, database=None)
def test_any_zip_comes_back_exactly_and_so_does_its_bundle(files, method, prefix):
    texts = {
        name: f"# {random.Random(seed).randbytes(size).hex()}\r\n" if size else ""
        for name, (seed, size) in files.items()
    }
    data = zipped(texts | {"bot.py": SOURCE}, method, prefix)
    bundle = read_upload(io.BytesIO(data), "mine.zip", Limits())
    cut = Pieces(data, bundle)
    assert upload_from(cut.layout, cut.stored) == data
    assert bundle_from(cut.layout, cut.stored) == bundle


def test_the_quota_counts_ones_own_files_once_and_tells_nothing_of_others(league, owner, settings):
    settings.STORAGE_MIB = 2
    secret = MODEL[::-1]
    send(make_user(), league, secret)
    for number in range(3):
        send(owner, league, MODEL, number)
    for model in (secret, MODEL[1:]):
        with pytest.raises(OversizeError, match="limit of 2 MiB"):
            send(owner, league, model)
    assert owner.uploads.count() == 3
    assert send(owner, make_league(), secret).status == "checking"


def test_a_piece_goes_when_the_last_upload_that_has_it_does(db):
    league, leaving = make_league(), make_user()
    send(leaving, league, MODEL, 1)
    kept = send(make_user(), league, MODEL, 2)
    data, before = kept.upload.data, Piece.objects.count()
    delete_account(leaving)
    assert (kept.upload.data, Piece.objects.count() < before) == (data, True)
    assert not Piece.objects.filter(uploads=None).exists()
    set_archived(league.created_by, league, archived=True)
    delete_league(league.created_by, league)
    assert not Piece.objects.exists()
