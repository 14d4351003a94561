"""Give each league's people a cohort, and make each class a course of one assignment."""

from typing import Any

from django.db import migrations


def move(apps: Any, _: object) -> None:
    for league in apps.get_model("leagues", "League").objects.order_by("pk"):
        league.cohort = apps.get_model("leagues", "Cohort").objects.create()
        league.save(update_fields=["cohort"])
        league.memberships.update(cohort=league.cohort)
        league.roster.update(cohort=league.cohort)
        for row in league.roster.exclude(team=""):
            league.planned_teams.create(row=row, name=row.team)
        runs = league.tournaments.filter(format="grading")
        if league.slug != "main" and (not league.public or league.roster.exists() or runs.exists()):
            course = apps.get_model("classroom", "Course")
            course.objects.create(cohort=league.cohort, slug=league.slug, name=league.name)
        for run in runs:
            name_baselines(run)


def name_baselines(run: Any) -> None:
    """Lines and results named a baseline by its place in the run."""
    entries = run.entries.filter(seed__gte=run.size).order_by("seed")
    baselines = list(entries.values_list("version", flat=True))
    for place, baseline in enumerate(baselines):
        run.criteria.filter(place=place).update(baseline=baseline)
    for mark in run.marks.all():
        mark.results = dict(zip(map(str, baselines), mark.results, strict=False))
        mark.save(update_fields=["results"])


class Migration(migrations.Migration):
    dependencies = [("classroom", "0003_add_courses")]

    operations = [migrations.RunPython(move)]
