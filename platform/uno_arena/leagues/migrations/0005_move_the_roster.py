from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leagues", "0004_play_by_hand"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[
                migrations.AlterModelTable(
                    name="rosterentry",
                    table="classroom_rosterentry",
                ),
            ],
            state_operations=[
                migrations.DeleteModel(
                    name="RosterEntry",
                ),
            ],
        ),
        migrations.AddField(
            model_name="league",
            name="time_zone",
            field=models.CharField(
                blank=True,
                help_text="Late days are counted by its clocks. Empty for UTC.",
                max_length=64,
            ),
        ),
        migrations.AlterField(
            model_name="league",
            name="active_bots",
            field=models.PositiveSmallIntegerField(
                default=3, help_text="How many bots each entrant may have on the ladder."
            ),
        ),
    ]
