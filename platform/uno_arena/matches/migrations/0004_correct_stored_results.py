"""Hide the matches of past grading runs, and take disqualified bots' games out of careers."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Sum


def hide_grading_matches(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    matches = apps.get_model("matches", "Match").objects.using(editor.connection.alias)
    matches.filter(kind="grading").update(staff_only=True)


def recount_careers(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    career = apps.get_model("matches", "Career")
    seats = apps.get_model("matches", "Seat").objects.using(editor.connection.alias)
    rated = seats.filter(rated=True, match__status="finished")
    struck = rated.filter(version__bot__disqualified_at__isnull=False).values("match")
    tallies = [field.name for field in career._meta.fields if field.name != "version"]
    for pk in set(rated.filter(match__in=struck).values_list("version", flat=True)):
        counted = rated.filter(version=pk).exclude(match__in=struck)
        totals = counted.aggregate(**{name: Sum(name, default=0) for name in tallies})
        career.objects.using(editor.connection.alias).filter(version=pk).update(**totals)


class Migration(migrations.Migration):
    dependencies = [("matches", "0003_released_marks")]

    operations = [
        migrations.RunPython(hide_grading_matches, migrations.RunPython.noop),
        migrations.RunPython(recount_careers, migrations.RunPython.noop),
    ]
