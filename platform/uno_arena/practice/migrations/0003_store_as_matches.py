import django.db.models.deletion
from django.db import migrations, models


def match_field() -> "models.OneToOneField[object, object]":
    return models.OneToOneField(
        blank=True,
        help_text="Holds its games once it is over, if any were played.",
        null=True,
        on_delete=django.db.models.deletion.CASCADE,
        related_name="%(class)s",
        to="matches.match",
    )


class Migration(migrations.Migration):
    dependencies = [("practice", "0002_one_job_table"), ("matches", "0008_one_job_table")]

    operations = [
        migrations.RenameModel("Table", "PracticeGame"),
        migrations.AddField("practicegame", "match", match_field()),
        migrations.AddField("trial", "match", match_field()),
    ]
