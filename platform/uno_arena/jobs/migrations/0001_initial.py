import django.utils.timezone
from django.db import migrations, models

import uno_arena.jobs.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Installation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "label",
                    models.CharField(default=uno_arena.jobs.models.new_site_label, max_length=32),
                ),
                (
                    "address",
                    models.CharField(
                        default="http://127.0.0.1:8000",
                        help_text="Where it was last served.",
                        max_length=300,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "role",
                    models.CharField(
                        choices=[("referee", "Referee"), ("scheduler", "Scheduler")],
                        default="referee",
                        max_length=10,
                    ),
                ),
                ("revision", models.PositiveSmallIntegerField()),
                ("sandbox", models.CharField(blank=True, max_length=20)),
                (
                    "fit",
                    models.BooleanField(
                        default=False, help_text="Its sandbox has passed the self-test."
                    ),
                ),
                (
                    "problem",
                    models.TextField(blank=True, help_text="Why it takes no work, and the cure."),
                ),
                (
                    "checks",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="The self-test: name, ok, detail and cure of each.",
                    ),
                ),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
    ]
