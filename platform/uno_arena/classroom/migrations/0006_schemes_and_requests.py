from decimal import Decimal

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classroom", "0005_roster_by_cohort"),
        ("leagues", "0010_assistants"),
        ("tournaments", "0006_automatic_grading"),
    ]

    operations = [
        migrations.AddField(
            model_name="criterion",
            name="league",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="criteria",
                to="leagues.league",
            ),
        ),
        migrations.AddField(
            model_name="criterion",
            name="title",
            field=models.CharField(
                blank=True, help_text="Of a line marked by hand.", max_length=80
            ),
        ),
        migrations.AddField(
            model_name="mark",
            name="alternative",
            field=models.JSONField(
                blank=True,
                default=dict,
                help_text="Of a late entry and the one that was on time, the one that earns less.",
            ),
        ),
        migrations.AddField(
            model_name="mark",
            name="by_hand",
            field=models.JSONField(
                blank=True,
                default=dict,
                help_text="The points that staff gave, by each line's title.",
            ),
        ),
        migrations.AddField(
            model_name="mark",
            name="request_open",
            field=models.BooleanField(default=False, help_text="The student awaits an answer."),
        ),
        migrations.AddField(
            model_name="markchange",
            name="kind",
            field=models.CharField(
                choices=[
                    ("change", "Change"),
                    ("request", "Regrade request"),
                    ("answer", "Answer"),
                ],
                default="change",
                max_length=7,
            ),
        ),
        migrations.AlterField(
            model_name="criterion",
            name="tournament",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="criteria",
                to="tournaments.tournament",
            ),
        ),
        migrations.AlterField(
            model_name="criterion",
            name="win_percent",
            field=models.DecimalField(
                decimal_places=1,
                default=Decimal("0"),
                max_digits=4,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(100),
                ],
            ),
        ),
        migrations.AlterField(
            model_name="mark",
            name="results",
            field=models.JSONField(
                blank=True,
                default=dict,
                help_text="Wins and games by each baseline's id, once played.",
            ),
        ),
        migrations.AddConstraint(
            model_name="plannedteam",
            constraint=models.UniqueConstraint(fields=("row", "league"), name="one_planned_team"),
        ),
    ]
