"""`master` on a site: a house bot that is a folder, and that came after leagues were opened."""

import io

from django.utils import timezone

from arena.house import HOUSE_BOTS
from sandbox.intake import house_bundle, read_upload
from sandbox.limits import Limits
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.bots.models import Bot
from uno_arena.leagues.models import League
from uno_arena.workflows.preparation import prepare_site


def test_an_open_league_gains_it_at_the_next_start_and_a_sealed_one_does_not(league, monkeypatch):
    sealed = League.objects.create(slug="past", name="Past")
    with monkeypatch.context() as earlier:
        earlier.delitem(HOUSE_BOTS, "master")
        add_house_bots(league)
        add_house_bots(sealed)
    League.objects.filter(pk=sealed.pk).update(sealed_at=timezone.now())
    prepare_site()
    prepare_site()
    assert not Bot.objects.filter(league=sealed, name="master").exists()

    version = house_versions(league)["master"]
    assert (version.number, version.status, version.filename) == (1, "active", "master.zip")
    download = read_upload(io.BytesIO(version.upload.data), version.filename, Limits())
    assert download == version.upload.bundle() == house_bundle("master")
