import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("matches", "0005_running_score"),
    ]

    operations = [
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lease", models.UUIDField(blank=True, editable=False, null=True)),
                (
                    "lease_until",
                    models.DateTimeField(
                        blank=True, help_text="Until then, no worker may take the job.", null=True
                    ),
                ),
                ("worker", models.CharField(blank=True, max_length=100)),
                (
                    "attempts",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="How often a host has failed at it."
                    ),
                ),
                (
                    "subject",
                    models.CharField(
                        help_text="Such as match/12, table/3 or trial/4.", max_length=30
                    ),
                ),
                (
                    "place",
                    models.PositiveIntegerField(help_text="The game's, in the record, from 0."),
                ),
                (
                    "share",
                    models.CharField(help_text="Who pays for the worker's time.", max_length=40),
                ),
                (
                    "game",
                    models.BinaryField(help_text="A record of just this game, until it is judged."),
                ),
                ("done", models.BooleanField(default=False)),
                ("result", models.BinaryField(default=b"")),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "record",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to="matches.storedrecord",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("done", False)), fields=["id"], name="review_queue"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("subject", "place"), name="one_review")
                ],
            },
        ),
    ]
