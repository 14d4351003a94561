from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import uno_arena.leagues.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0003_first_password_links"),
        ("bots", "0004_add_entrants"),
        ("leagues", "0005_move_the_roster"),
        ("tournaments", "0004_entries_and_slots"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="RosterEntry",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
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
                        ("name", models.CharField(blank=True, max_length=200)),
                        ("email", models.CharField(blank=True, max_length=254)),
                        ("student_id", models.CharField(blank=True, max_length=100)),
                        (
                            "gradebook_id",
                            models.CharField(
                                blank=True,
                                help_text="Canvas's or Moodle's own number for the student.",
                                max_length=100,
                            ),
                        ),
                        (
                            "login",
                            models.CharField(
                                blank=True, help_text="At their school.", max_length=100
                            ),
                        ),
                        ("section", models.CharField(blank=True, max_length=200)),
                        (
                            "team",
                            models.CharField(
                                blank=True,
                                help_text="The team to put them in. Emptied once that is done.",
                                max_length=100,
                            ),
                        ),
                        (
                            "invite_code",
                            models.CharField(
                                default=uno_arena.leagues.models.new_invite_code,
                                max_length=32,
                                unique=True,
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
                            models.UniqueConstraint(
                                fields=("league", "user"), name="one_roster_row"
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Criterion",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        (
                            "tournament",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="criteria",
                                to="tournaments.tournament",
                            ),
                        ),
                        (
                            "baseline",
                            models.PositiveSmallIntegerField(
                                help_text="Among the run's baselines, from 0."
                            ),
                        ),
                        (
                            "win_percent",
                            models.DecimalField(
                                decimal_places=1,
                                max_digits=4,
                                validators=[
                                    django.core.validators.MinValueValidator(0),
                                    django.core.validators.MaxValueValidator(100),
                                ],
                            ),
                        ),
                        (
                            "points",
                            models.DecimalField(
                                decimal_places=2,
                                max_digits=6,
                                validators=[django.core.validators.MinValueValidator(0)],
                            ),
                        ),
                    ],
                    options={
                        "verbose_name_plural": "criteria",
                        "ordering": ["id"],
                    },
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="marks",
                        to="tournaments.tournament",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="marks",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="marks",
                        to="bots.version",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        default="not graded",
                        help_text="Why there was no version, or 'entered'.",
                        max_length=20,
                    ),
                ),
                ("team", models.CharField(blank=True, max_length=100)),
                (
                    "teammates",
                    models.JSONField(blank=True, default=list, help_text="Their accounts' ids."),
                ),
                ("days_late", models.PositiveIntegerField(default=0)),
                (
                    "penalty",
                    models.PositiveSmallIntegerField(default=0, help_text="The percentage lost."),
                ),
                (
                    "results",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="Wins and games against each baseline, once played.",
                    ),
                ),
                (
                    "earned",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal("0"),
                        help_text="The scheme's points.",
                        max_digits=8,
                    ),
                ),
                (
                    "override",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=8,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                ("comment", models.CharField(blank=True, max_length=2000)),
                (
                    "awaited",
                    models.ForeignKey(
                        blank=True,
                        help_text="The version whose games are being played for it.",
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="bots.version",
                    ),
                ),
                (
                    "awaited_by",
                    models.ForeignKey(
                        blank=True,
                        help_text="Who asked for those games. Nobody, if they are the run's first.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("run", "user"), name="one_mark")],
            },
        ),
        migrations.CreateModel(
            name="MarkChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "mark",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="classroom.mark",
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("before", models.DecimalField(decimal_places=2, max_digits=8)),
                ("after", models.DecimalField(decimal_places=2, max_digits=8)),
                ("reason", models.TextField()),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
