from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("entrants", "0002_fill_from_owners_and_teams"),
        ("leagues", "0005_move_the_roster"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="membership",
            name="team",
        ),
        migrations.RemoveField(
            model_name="membership",
            name="deadline",
        ),
        migrations.RemoveField(
            model_name="membership",
            name="disqualified_at",
        ),
        migrations.DeleteModel(
            name="Team",
        ),
    ]
