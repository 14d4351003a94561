import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("bots", "0001_initial"),
        ("leagues", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Career",
            fields=[
                ("games", models.PositiveIntegerField(default=0)),
                ("wins", models.PositiveIntegerField(default=0)),
                ("points", models.PositiveBigIntegerField(default=0)),
                ("rounds", models.PositiveBigIntegerField(default=0)),
                ("faults", models.PositiveIntegerField(default=0)),
                ("forfeits", models.PositiveIntegerField(default=0)),
                ("bluffs", models.PositiveIntegerField(default=0)),
                ("bluffs_caught", models.PositiveIntegerField(default=0)),
                ("challenges", models.PositiveIntegerField(default=0)),
                ("challenges_won", models.PositiveIntegerField(default=0)),
                ("points_left", models.PositiveBigIntegerField(default=0)),
                ("decisions", models.PositiveBigIntegerField(default=0)),
                ("cpu_seconds", models.FloatField(default=0)),
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="bots.version",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Match",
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
                    "kind",
                    models.CharField(
                        choices=[
                            ("ladder", "Ladder"),
                            ("challenge", "Challenge"),
                            ("tournament", "Tournament"),
                            ("grading", "Grading"),
                        ],
                        default="ladder",
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("void", "Void"),
                        ],
                        default="queued",
                        max_length=8,
                    ),
                ),
                ("rated", models.BooleanField(default=True)),
                (
                    "staff_only",
                    models.BooleanField(default=False, help_text="Its boards are a secret."),
                ),
                (
                    "priority",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Prompt"), (1, "Normal"), (2, "Background")], default=1
                    ),
                ),
                (
                    "seed",
                    models.CharField(
                        help_text="A secret until the match has been played.", max_length=200
                    ),
                ),
                ("commitment", models.CharField(max_length=64)),
                ("rules", models.JSONField()),
                ("revision", models.PositiveSmallIntegerField()),
                ("limits", models.JSONField()),
                ("games", models.PositiveIntegerField()),
                ("queued_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "progress",
                    models.PositiveIntegerField(default=0, help_text="Games played so far."),
                ),
                ("rounds", models.PositiveIntegerField(default=0)),
                ("seconds", models.FloatField(default=0)),
                (
                    "packed_ranks",
                    models.BinaryField(default=b"", help_text="A byte for each game and bot."),
                ),
                (
                    "rating_order",
                    models.PositiveBigIntegerField(
                        blank=True,
                        help_text="Its place among the league's applied results.",
                        null=True,
                    ),
                ),
                ("void_reason", models.TextField(blank=True, help_text="Public.")),
                (
                    "host_error",
                    models.TextField(blank=True, help_text="For the operator: the latest failure."),
                ),
                (
                    "league",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="matches",
                        to="leagues.league",
                    ),
                ),
                (
                    "sponsor",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        help_text="Whose share of the workers it uses.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "matches",
            },
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("games", models.PositiveIntegerField(default=0)),
                ("wins", models.PositiveIntegerField(default=0)),
                ("points", models.PositiveBigIntegerField(default=0)),
                ("rounds", models.PositiveBigIntegerField(default=0)),
                ("faults", models.PositiveIntegerField(default=0)),
                ("forfeits", models.PositiveIntegerField(default=0)),
                ("bluffs", models.PositiveIntegerField(default=0)),
                ("bluffs_caught", models.PositiveIntegerField(default=0)),
                ("challenges", models.PositiveIntegerField(default=0)),
                ("challenges_won", models.PositiveIntegerField(default=0)),
                ("points_left", models.PositiveBigIntegerField(default=0)),
                ("decisions", models.PositiveBigIntegerField(default=0)),
                ("cpu_seconds", models.FloatField(default=0)),
                ("position", models.PositiveSmallIntegerField()),
                (
                    "rated",
                    models.BooleanField(
                        default=True, help_text="False for a copy in a spare seat."
                    ),
                ),
                (
                    "failure",
                    models.CharField(
                        blank=True, help_text="Public: timeout, crash…", max_length=12
                    ),
                ),
                (
                    "cause",
                    models.TextField(blank=True, help_text="Private: it may hold a traceback."),
                ),
                (
                    "match",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="matches.match",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="seats",
                        to="bots.version",
                    ),
                ),
            ],
            options={
                "ordering": ["match_id", "position"],
            },
        ),
        migrations.CreateModel(
            name="StoredRecord",
            fields=[
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="record",
                        serialize=False,
                        to="matches.match",
                    ),
                ),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredNotes",
            fields=[
                (
                    "seat",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="notes",
                        serialize=False,
                        to="matches.seat",
                    ),
                ),
                ("data", models.BinaryField()),
            ],
            options={
                "verbose_name_plural": "stored notes",
            },
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["league", "id", "staff_only"], name="matches_by_league"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["status", "league"], name="matches_by_status"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["sponsor", "finished_at"], name="matches_by_sponsor"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["finished_at"], name="matches_by_finish"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                fields=["league", "status", "rated", "rating_order"], name="matches_to_rate"
            ),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(
                fields=("league", "rating_order"), name="one_rating_order"
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(fields=["version", "match"], name="seats_by_version"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("games__gt", 0)),
                fields=["version", "wins"],
                name="seats_by_wins",
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("match", "position"), name="one_position"),
        ),
    ]
