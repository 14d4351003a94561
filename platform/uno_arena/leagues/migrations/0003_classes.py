import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import uno_arena.leagues.models


class Migration(migrations.Migration):
    dependencies = [
        ("leagues", "0002_run_off_and_disqualified_entrants"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="league",
            name="archived_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="league",
            name="largest_team",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="league",
            name="late_hours",
            field=models.PositiveSmallIntegerField(
                default=0, help_text="How long after a deadline uploads are still taken, as late."
            ),
        ),
        migrations.AddField(
            model_name="league",
            name="late_penalty",
            field=models.PositiveSmallIntegerField(
                default=0, help_text="The percentage of a mark that is lost for each day begun."
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="made_account",
            field=models.BooleanField(
                default=False, help_text="The account was made by following this league's invite."
            ),
        ),
        migrations.AddField(
            model_name="rosterentry",
            name="gradebook_id",
            field=models.CharField(
                blank=True,
                help_text="Canvas's or Moodle's own number for the student.",
                max_length=100,
            ),
        ),
        migrations.AddField(
            model_name="rosterentry",
            name="login",
            field=models.CharField(blank=True, help_text="At their school.", max_length=100),
        ),
        migrations.AddField(
            model_name="rosterentry",
            name="section",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="rosterentry",
            name="team",
            field=models.CharField(
                blank=True, help_text="They are put in it on joining.", max_length=100
            ),
        ),
        migrations.CreateModel(
            name="Announcement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(help_text="Markdown.", max_length=4000)),
                ("posted_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="announcements",
                        to="leagues.league",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "invite_code",
                    models.CharField(
                        default=uno_arena.leagues.models.new_invite_code, max_length=32, unique=True
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="teams",
                        to="leagues.league",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="owned_teams",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="membership",
            name="team",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="members",
                to="leagues.team",
            ),
        ),
        migrations.AddConstraint(
            model_name="team",
            constraint=models.UniqueConstraint(fields=("league", "name"), name="one_team_name"),
        ),
    ]
