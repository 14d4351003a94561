import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import uno_arena.leagues.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0003_first_password_links"),
        ("bots", "0003_teams_and_notices"),
        ("leagues", "0004_play_by_hand"),
    ]

    operations = [
        migrations.CreateModel(
            name="Entrant",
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
                        related_name="entrants",
                        to="leagues.league",
                    ),
                ),
                (
                    "team_name",
                    models.CharField(blank=True, help_text="Empty for one person.", max_length=100),
                ),
                (
                    "contact",
                    models.ForeignKey(
                        help_text="The person, or the member whom the API calls the owner.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "invite_code",
                    models.CharField(
                        default=uno_arena.leagues.models.new_invite_code, max_length=32, unique=True
                    ),
                ),
                (
                    "deadline",
                    models.DateTimeField(
                        blank=True,
                        help_text="An extension past the league's closing time.",
                        null=True,
                    ),
                ),
                (
                    "chosen_entry",
                    models.ForeignKey(
                        blank=True,
                        help_text="Without one, the final entry is the newest active version.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="bots.version",
                    ),
                ),
                ("disqualified_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "indexes": [models.Index(fields=["league", "contact"], name="entrants_by_league")],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("team_name", ""), _negated=True),
                        fields=("league", "team_name"),
                        name="one_team_for_a_name",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("team_name", "")),
                        fields=("league", "contact"),
                        name="one_entrant_for_a_person",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="TeamMember",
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
                        related_name="team_members",
                        to="leagues.league",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="entrants.entrant",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="team_places",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("league", "user"), name="in_one_team")
                ],
            },
        ),
    ]
