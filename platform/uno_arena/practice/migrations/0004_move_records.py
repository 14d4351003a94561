"""Give the record of each finished game by hand and trial a match, which its reviews point to."""

from typing import Any

from django.db import migrations

from arena.records.record import Record
from arena.referee.match import commitment
from arena.rules.revisions import revision_of, write_rules


def move(apps: Any, _: object) -> None:
    reviews = apps.get_model("reviews", "Review").objects
    for model, subject in (("PracticeGame", "table"), ("Trial", "trial")):
        rows = apps.get_model("practice", model).objects
        for pk in list(rows.exclude(record=b"").order_by("pk").values_list("pk", flat=True)):
            row = rows.get(pk=pk)
            record = Record.unpack(bytes(row.record))
            match = row.league.matches.create(
                kind="practice",
                status="finished",
                rated=False,
                staff_only=True,
                seed=row.seed,
                commitment=commitment(row.seed),
                rules=write_rules(record.match.rules),
                revision=revision_of(record.match.rules),
                limits=row.league.limits,
                games=record.match.games,
                queued_at=row.changed_at,
                packed_ranks=bytes(rank for game in record.ranks() for rank in game),
            )
            apps.get_model("matches", "StoredRecord").objects.create(match=match, data=row.record)
            rows.filter(pk=pk).update(match=match)
            reviews.filter(subject=f"{subject}/{pk}").update(record=match.pk)
    reviews.filter(record=None).delete()  # Their games had been deleted, so no page showed them.


class Migration(migrations.Migration):
    dependencies = [("practice", "0003_store_as_matches"), ("reviews", "0002_one_job_table")]

    operations = [migrations.RunPython(move)]
