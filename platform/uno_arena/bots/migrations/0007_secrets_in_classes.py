from typing import Any

from django.db import migrations, models


def mark_staff_bots(apps: Any, _: object) -> None:
    """Those of today's staff, and those that a grading run has used as baselines."""
    bots = apps.get_model("bots", "Bot").objects
    staff = apps.get_model("leagues", "Membership").objects.filter(
        role="staff", league=models.OuterRef("league"), user=models.OuterRef("entrant__contact")
    )
    baselines = apps.get_model("tournaments", "Entry").objects.filter(
        tournament__format="grading", seed__gte=models.F("tournament__size")
    )
    staffs = (
        models.Exists(staff)
        | models.Q(entrant__contact__is_superuser=True)
        | models.Q(pk__in=baselines.values("version__bot"))
    )
    bots.filter(staffs, house=False, entrant__team_name="").update(by_staff=True)


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0006_one_job_table"),
        ("tournaments", "0005_remove_adjustments"),
    ]

    operations = [
        migrations.AddField(
            model_name="bot",
            name="by_staff",
            field=models.BooleanField(
                default=False,
                help_text="It stays a staff bot, even if its author leaves the staff.",
            ),
        ),
        migrations.AddField(
            model_name="bot",
            name="published",
            field=models.BooleanField(
                default=False, help_text="Staff have let the class study it."
            ),
        ),
        migrations.AlterField(
            model_name="bot",
            name="disqualified_reason",
            field=models.TextField(blank=True, help_text="For its entrant and the staff."),
        ),
        migrations.RunPython(mark_staff_bots, migrations.RunPython.noop),
    ]
