"""Two stored house bots leaned on parts of `arena` that have since changed.

The files that they are played from are made to stand alone. Their downloads stay as they were.
"""

from typing import Any

from django.db import migrations

from sandbox.bundle import Bundle
from uno_arena.bots.pieces import Pieces, bundle_from, upload_from

_INSTALLED_COUNTER = b"from arena.house import counter\n"
_ANY_KERNEL = b"if view.simulates_fast else"
# The rules that the kernel played then. Under any others, `search` looked only a little ahead.
_FIRST_KERNEL = b"""if (
        view.simulates_fast
        and view.rules.preset not in ("attack", "flip", "no-mercy")
        and not (view.rules.seven_zero or view.rules.jump_in)
    ) else"""


def make_them_stand_alone(apps: Any, _: object) -> None:
    house = apps.get_model("bots", "Upload").objects.filter(version__bot__house=True)
    for upload in house.filter(version__bot__name="search"):
        _rewrite(apps, upload, _ANY_KERNEL, _FIRST_KERNEL, {})
    for upload in house.filter(version__bot__name="master"):
        counters = house.filter(version__league=upload.version.league, version__bot__name="counter")
        newest = counters.order_by("version__number").last()
        if newest and (counter := bundle_from(newest.layout, _pieces_of(newest))):
            own = {"counter.py": counter.files[counter.entry]}
            _rewrite(apps, upload, _INSTALLED_COUNTER, b"from . import counter\n", own)


def _rewrite(apps: Any, upload: Any, old: bytes, new: bytes, added: dict[str, bytes]) -> None:
    stored = _pieces_of(upload)
    bundle = bundle_from(upload.layout, stored)
    if not bundle or old not in bundle.files[bundle.entry]:
        return
    changed = added | {bundle.entry: bundle.files[bundle.entry].replace(old, new)}
    files = dict(bundle.files) | changed
    cut = Pieces(upload_from(upload.layout, stored), Bundle(files, bundle.entry))
    piece = apps.get_model("bots", "Piece")
    rows = [piece(key, len(data), data) for key, data in cut.stored.items()]
    piece.objects.bulk_create(rows, ignore_conflicts=True)
    upload.pieces.set(rows)
    upload.layout = cut.layout
    upload.save(update_fields=["layout"])


def _pieces_of(upload: Any) -> dict[str, bytes]:
    return {piece.sha256: bytes(piece.data) for piece in upload.pieces.all()}


class Migration(migrations.Migration):
    dependencies = [("bots", "0010_remove_whole_uploads")]

    operations = [migrations.RunPython(make_them_stand_alone)]
