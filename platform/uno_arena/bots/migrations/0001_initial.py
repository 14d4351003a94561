import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("leagues", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Version",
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
                ("number", models.PositiveIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("checking", "Checking"),
                            ("active", "Active"),
                            ("rejected", "Rejected"),
                            ("retired", "Retired"),
                        ],
                        default="checking",
                        max_length=8,
                    ),
                ),
                (
                    "message",
                    models.TextField(blank=True, help_text="Private: the check's verdict."),
                ),
                (
                    "warnings",
                    models.JSONField(
                        blank=True, default=list, help_text="Private: from the check."
                    ),
                ),
                ("retired_reason", models.TextField(blank=True, help_text="Public.")),
                ("failures_in_a_row", models.PositiveSmallIntegerField(default=0)),
                ("filename", models.CharField(max_length=100)),
                ("size", models.PositiveIntegerField()),
                ("sha256", models.CharField(max_length=64)),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("checked_at", models.DateTimeField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Bot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=40)),
                ("house", models.BooleanField(default=False)),
                ("disqualified_at", models.DateTimeField(blank=True, null=True)),
                ("disqualified_reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "league",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bots",
                        to="leagues.league",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bots",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="bots.version",
                    ),
                ),
                ("data", models.BinaryField(help_text="As received.")),
                (
                    "packed_bundle",
                    models.BinaryField(help_text="As played. Empty if the intake refused it."),
                ),
                (
                    "check_output",
                    models.TextField(blank=True, help_text="What it printed in its trial match."),
                ),
            ],
        ),
        migrations.AddField(
            model_name="version",
            name="bot",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="versions",
                to="bots.bot",
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="league",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="versions",
                to="leagues.league",
            ),
        ),
        migrations.CreateModel(
            name="FinalEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="leagues.league",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bots.version",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "final entries",
            },
        ),
        migrations.AddConstraint(
            model_name="bot",
            constraint=models.UniqueConstraint(
                fields=("league", "owner", "name"), name="one_bot_for_a_name"
            ),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(fields=["league", "status"], name="versions_by_status"),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(
                condition=models.Q(("status", "checking")), fields=["status"], name="check_queue"
            ),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("bot", "number"), name="numbered_versions"),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "active")), fields=("bot",), name="one_active_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="finalentry",
            constraint=models.UniqueConstraint(fields=("league", "owner"), name="one_final_entry"),
        ),
    ]
