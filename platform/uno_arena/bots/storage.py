"""Saving and erasing uploads' bytes, and each account's quota of them in a league."""

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from sandbox.limits import MIB
from uno_arena.accounts.models import User
from uno_arena.bots.models import Piece, Upload, Version
from uno_arena.bots.pieces import Pieces
from uno_arena.core.errors import OversizeError
from uno_arena.core.locks import lock_until_commit
from uno_arena.leagues.models import League

_Use = Upload.pieces.through
_BYTES_FOR_A_USE = 300  # What each piece of each upload takes in rows, indexes and the layout.


def check_quota(user: User, league: League, new: Pieces) -> None:
    """Count each of the user's pieces once. Counting less for a shared one would give it away."""
    uses = _Use.objects.filter(upload__version__uploaded_by=user, upload__version__league=league)
    sizes = dict(Piece.objects.filter(pk__in=uses.values("piece")).values_list("sha256", "size"))
    sizes |= {key: len(data) for key, data in new.stored.items()}
    needed = sum(sizes.values()) + _BYTES_FOR_A_USE * (uses.count() + len(new.stored))
    if needed > settings.STORAGE_MIB * MIB:
        raise OversizeError(
            f"Your uploads to this league would pass the limit of {settings.STORAGE_MIB:,} MiB. "
            "A file that you have uploaded before is free. Ask an admin for more.",
            field="file",
        )


def save_upload(version: Version, pieces: Pieces) -> None:
    """Store a version's bytes, in place of any that it had. The caller is in a transaction."""
    lock_until_commit("pieces")
    rows = [Piece(key, len(data), data) for key, data in pieces.stored.items()]
    Piece.objects.bulk_create(rows, batch_size=20, ignore_conflicts=True)
    columns = {"layout": pieces.layout, "check_output": ""}
    Upload.objects.update_or_create(version=version, defaults=columns)[0].pieces.set(rows)


def erase_uploads(versions: QuerySet[Version]) -> None:
    """Take their bytes from these versions. `delete_unused_pieces` must follow."""
    Upload.objects.filter(version__in=versions).update(layout={}, check_output="")
    _Use.objects.filter(upload__version__in=versions).delete()


@transaction.atomic
def delete_unused_pieces() -> None:
    """Call it after locking any leagues, since an upload takes the two locks in that order."""
    lock_until_commit("pieces")  # Or a piece could go just as a new upload found it there.
    Piece.objects.filter(uploads=None).only("pk").delete()
