from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps

#: Before there was a fit, every interval was shown this much wider than its sigma gave.
RELEASED_WIDENING = 1.3


def keep_published_intervals(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    ratings = apps.get_model("ladder", "Rating").objects.using(schema_editor.connection.alias)
    ratings.filter(version__league__sealed_at__isnull=False).update(widening=RELEASED_WIDENING)


class Migration(migrations.Migration):
    dependencies = [
        ("ladder", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="ladder",
            name="fitted",
            field=models.CharField(
                blank=True,
                help_text="A hash of the results and the field that were last fitted.",
                max_length=64,
            ),
        ),
        migrations.AddField(
            model_name="ladder",
            name="next_refit_at",
            field=models.DateTimeField(
                blank=True, help_text="A large field is not fitted again before this.", null=True
            ),
        ),
        migrations.AddField(
            model_name="ladder",
            name="run_off_started_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="rating",
            name="fit_games",
            field=models.PositiveIntegerField(default=0, help_text="Its games at its last fit."),
        ),
        migrations.AddField(
            model_name="rating",
            name="fit_mu",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="rating",
            name="fit_sigma",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="rating",
            name="uncounted_games",
            field=models.PositiveIntegerField(
                default=0, help_text="Those against opponents that have left, or that failed."
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="widening",
            field=models.FloatField(
                default=1,
                help_text="For a season that ended with no fit, how much wider its intervals were.",
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="fresh_target",
            field=models.PositiveIntegerField(
                default=0, help_text="The counted games to reach, since much of the field is newer."
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="uneven",
            field=models.BooleanField(
                default=False,
                help_text="Its results depend on the opponent more than skill explains.",
            ),
        ),
        migrations.RunPython(keep_published_intervals, migrations.RunPython.noop),
    ]
