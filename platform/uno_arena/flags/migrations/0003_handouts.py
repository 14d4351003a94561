import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("flags", "0002_one_job_table"),
        ("leagues", "0007_secrets_in_classes"),
    ]

    operations = [
        migrations.AddField(
            model_name="fingerprint",
            name="longer",
            field=models.BooleanField(
                default=False,
                help_text="It was nearly flagged, so it plays more games than others.",
            ),
        ),
        migrations.CreateModel(
            name="Handout",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("filename", models.CharField(max_length=100)),
                ("data", models.BinaryField(help_text="The file as it was received.")),
                (
                    "method",
                    models.CharField(blank=True, help_text="As for a fingerprint.", max_length=64),
                ),
                ("source", models.BinaryField(default=b"")),
                (
                    "choices",
                    models.BinaryField(default=b"", help_text="Empty unless it is a whole bot."),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="handouts",
                        to="leagues.league",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
