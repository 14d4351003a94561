import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0004_add_entrants"),
        ("entrants", "0002_fill_from_owners_and_teams"),
    ]

    operations = [
        migrations.DeleteModel(
            name="FinalEntry",
        ),
        migrations.RemoveConstraint(
            model_name="bot",
            name="one_bot_for_a_name",
        ),
        migrations.RemoveField(
            model_name="bot",
            name="owner",
        ),
        migrations.RemoveField(
            model_name="bot",
            name="team",
        ),
        migrations.AlterField(
            model_name="bot",
            name="entrant",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="bots",
                to="entrants.entrant",
            ),
        ),
        migrations.AddConstraint(
            model_name="bot",
            constraint=models.UniqueConstraint(
                fields=("entrant", "name"), name="one_bot_for_a_name"
            ),
        ),
        migrations.AddIndex(
            model_name="bot",
            index=models.Index(fields=["league", "id"], name="bots_by_league"),
        ),
    ]
