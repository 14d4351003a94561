import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0003_share_workers_by_time"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="installation",
            name="changes",
        ),
        migrations.AddField(
            model_name="installation",
            name="broker",
            field=models.CharField(
                blank=True,
                help_text="As last served: redis, or the identity of a folder.",
                max_length=32,
            ),
        ),
        migrations.AddField(
            model_name="worker",
            name="cores",
            field=models.PositiveSmallIntegerField(
                default=0,
                help_text="How many quick matches it plays at once, and how many slow ones.",
            ),
        ),
        migrations.AddField(
            model_name="worker",
            name="queues",
            field=models.JSONField(
                blank=True, default=list, help_text="The job queues that it serves."
            ),
        ),
        migrations.AddField(
            model_name="worker",
            name="slots",
            field=models.PositiveSmallIntegerField(default=0, help_text="Its pool's concurrency."),
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=30)),
                (
                    "subject",
                    models.PositiveBigIntegerField(
                        help_text="The id of its match, version and so on."
                    ),
                ),
                ("queue", models.CharField(max_length=20)),
                (
                    "priority",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Somebody is waiting for it"),
                            (1, "Normal"),
                            (2, "Background"),
                        ],
                        default=0,
                    ),
                ),
                (
                    "share",
                    models.CharField(
                        help_text="Who pays for its time, such as user:3.", max_length=40
                    ),
                ),
                (
                    "needs",
                    models.JSONField(
                        blank=True, default=list, help_text="What its worker must offer."
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("sent", "Sent"),
                            ("running", "Running"),
                            ("resting", "Resting until a person moves"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=7,
                    ),
                ),
                ("lease", models.UUIDField(blank=True, editable=False, null=True)),
                (
                    "lease_until",
                    models.DateTimeField(
                        blank=True,
                        help_text="When it lapses or, if it is waiting, may next be sent.",
                        null=True,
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
                    "seconds",
                    models.FloatField(
                        default=0, help_text="How long it has run, over all its starts."
                    ),
                ),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(blank=True, db_index=True, null=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("ended_at", None)),
                        fields=("kind", "subject"),
                        name="one_open_job",
                    )
                ],
            },
        ),
    ]
