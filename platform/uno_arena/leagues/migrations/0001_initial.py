import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import uno_arena.leagues.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="League",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=40, unique=True)),
                ("name", models.CharField(max_length=80)),
                ("description", models.TextField(blank=True, max_length=4000)),
                ("rules", models.JSONField(default=uno_arena.leagues.models.classic_rules)),
                (
                    "players",
                    models.PositiveSmallIntegerField(default=2, help_text="Seats at the table."),
                ),
                ("limits", models.JSONField(default=uno_arena.leagues.models.default_limits)),
                ("games_per_match", models.PositiveIntegerField(default=100)),
                (
                    "active_bots",
                    models.PositiveSmallIntegerField(
                        default=3, help_text="How many bots each owner may have on the ladder."
                    ),
                ),
                (
                    "placing_games",
                    models.PositiveIntegerField(
                        default=600,
                        help_text="A version's rank is provisional until it has this many games.",
                    ),
                ),
                (
                    "game_budget",
                    models.PositiveIntegerField(
                        default=2000,
                        help_text="No match is scheduled for the sake of a version with this many.",
                    ),
                ),
                ("public", models.BooleanField(default=True)),
                (
                    "invite_code",
                    models.CharField(
                        default=uno_arena.leagues.models.new_invite_code, max_length=32, unique=True
                    ),
                ),
                ("opens_at", models.DateTimeField(blank=True, null=True)),
                ("closes_at", models.DateTimeField(blank=True, null=True)),
                (
                    "rules_fixed_at",
                    models.DateTimeField(
                        blank=True, help_text="When an entrant first had a rated game.", null=True
                    ),
                ),
                (
                    "sealed_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="When the standings became the season's record.",
                        null=True,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "created_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("entrant", "Entrant"), ("staff", "Staff")],
                        default="entrant",
                        max_length=8,
                    ),
                ),
                (
                    "deadline",
                    models.DateTimeField(
                        blank=True,
                        help_text="This entrant's own, if later than the league's.",
                        null=True,
                    ),
                ),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="leagues.league",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("league", "user"), name="join_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="RosterEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                ("email", models.CharField(blank=True, max_length=254)),
                ("student_id", models.CharField(blank=True, max_length=100)),
                (
                    "invite_code",
                    models.CharField(
                        default=uno_arena.leagues.models.new_invite_code, max_length=32, unique=True
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="roster",
                        to="leagues.league",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="roster_entries",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "roster entries",
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("league", "user"), name="one_roster_row")
                ],
            },
        ),
    ]
