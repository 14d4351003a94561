import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0003_hidden_results_and_guests"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[
                migrations.AlterModelTable(
                    name="criterion",
                    table="classroom_criterion",
                ),
            ],
            state_operations=[
                migrations.DeleteModel(
                    name="Criterion",
                ),
            ],
        ),
        migrations.RenameModel(
            old_name="Entrant",
            new_name="Entry",
        ),
        migrations.AlterModelOptions(
            name="entry",
            options={"ordering": ["tournament_id", "seed"], "verbose_name_plural": "entries"},
        ),
        migrations.AlterField(
            model_name="entry",
            name="tournament",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="entries",
                to="tournaments.tournament",
            ),
        ),
        migrations.RemoveConstraint(
            model_name="duel",
            name="one_duel_at_a_table",
        ),
        migrations.RenameField(
            model_name="duel",
            old_name="table",
            new_name="slot",
        ),
        migrations.AlterField(
            model_name="duel",
            name="slot",
            field=models.PositiveIntegerField(
                help_text="Tells it from the other duels of its round."
            ),
        ),
        migrations.AlterField(
            model_name="duel",
            name="first",
            field=models.PositiveIntegerField(help_text="An entry's seed."),
        ),
        migrations.AddField(
            model_name="duel",
            name="deals",
            field=models.CharField(
                blank=True,
                help_text="The seed of its matches. Empty for a new one each.",
                max_length=200,
            ),
        ),
        migrations.AddConstraint(
            model_name="duel",
            constraint=models.UniqueConstraint(
                fields=("tournament", "stage", "round", "slot"), name="one_duel_in_a_slot"
            ),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="seed",
            field=models.CharField(
                blank=True,
                help_text="Seeds a grading run's deals. A secret until its marks are released.",
                max_length=200,
            ),
        ),
    ]
