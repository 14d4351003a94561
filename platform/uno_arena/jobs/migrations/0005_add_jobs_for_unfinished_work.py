"""Gives a job to each row that held its own lease. What was running starts again, at no cost."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

MAX_ATTEMPTS = 5
PROMPT, BACKGROUND = 0, 2


def add_jobs(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    def rows(model: str) -> Any:
        return apps.get_model(model).objects.using(editor.connection.alias).order_by("pk")

    def add(kind: str, row: Any, queue: str, share: str, **columns: object) -> None:
        rows("jobs.Job").create(
            kind=kind, subject=row.pk, queue=queue, share=share, attempts=row.attempts, **columns
        )

    for version in rows("bots.Version").filter(status="checking").select_related("bot"):
        add("check_upload", version, "interactive", f"entrant:{version.bot.entrant_id}")

    matches = rows("matches.Match")
    matches.filter(status="running").update(
        status="queued", started_at=None, progress=0, wins_so_far=[], seconds=0
    )
    given_up = matches.filter(status="void", attempts__gte=MAX_ATTEMPTS)
    for match in matches.filter(status="queued") | given_up:
        add(
            "play_match",
            match,
            "slow" if match.pace else "matches",
            match.share,
            priority=match.priority if match.kind == "ladder" else PROMPT,
            needs=[f"rules:{match.revision}"] + ([] if match.kind == "challenge" else ["kernel"]),
            state="failed" if match.status == "void" else "waiting",
            ended_at=match.queued_at if match.status == "void" else None,
        )

    for kind, model in (("play_trial", "practice.Trial"), ("reply_by_hand", "practice.Table")):
        for row in rows(model).filter(status="waiting"):
            add(kind, row, "interactive", f"user:{row.user_id}" if row.user_id else "site")

    for review in rows("reviews.Review").filter(done=False, attempts__lt=MAX_ATTEMPTS):
        add("review_game", review, "matches", f"visitor:{review.share}", needs=["kernel"])

    for screening in rows("flags.Screening").filter(due=True):
        add("screen_league", screening, "slow", f"league:{screening.pk}", priority=BACKGROUND)

    # A match's queue is chosen by its bots' speeds, so these two must be known to be slow.
    unmeasured = rows("bots.Version").filter(bot__house=True, seconds_per_game=None)
    for name, seconds in (("search", 1.5), ("master", 0.045)):
        unmeasured.filter(bot__name=name).update(seconds_per_game=seconds)


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0004_one_job_table"),
        ("bots", "0005_remove_owners"),
        ("flags", "0001_initial"),
        ("matches", "0007_remove_sponsors"),
        ("practice", "0001_initial"),
        ("reviews", "0001_initial"),
    ]

    operations = [migrations.RunPython(add_jobs)]
