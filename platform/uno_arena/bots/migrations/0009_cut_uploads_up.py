from typing import Any

from django.db import migrations

from sandbox.bundle import Bundle
from uno_arena.bots.pieces import Pieces, bundle_from, upload_from


def cut_uploads_up(apps: Any, _: object) -> None:
    """One at a time, since each may be large. Each is put together again before it is trusted."""
    uploads, piece = apps.get_model("bots", "Upload").objects, apps.get_model("bots", "Piece")
    for pk in list(uploads.values_list("pk", flat=True)):
        upload = uploads.get(pk=pk)
        data, packed = bytes(upload.data), bytes(upload.packed_bundle)
        bundle = Bundle.unpack(packed) if packed else None
        cut = Pieces(data, bundle)
        again = upload_from(cut.layout, cut.stored), bundle_from(cut.layout, cut.stored)
        if again != (data, bundle):
            raise RuntimeError(f"The upload of version {pk} would not be stored whole.")
        rows = [piece(key, len(stored), stored) for key, stored in cut.stored.items()]
        piece.objects.bulk_create(rows, batch_size=20, ignore_conflicts=True)
        upload.pieces.set(rows)
        uploads.filter(pk=pk).update(layout=cut.layout, data=b"", packed_bundle=b"")


class Migration(migrations.Migration):
    dependencies = [("bots", "0008_add_pieces")]

    operations = [migrations.RunPython(cut_uploads_up)]
