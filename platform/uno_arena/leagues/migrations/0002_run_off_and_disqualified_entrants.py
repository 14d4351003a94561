from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leagues", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="league",
            name="run_off_games",
            field=models.PositiveIntegerField(
                default=0,
                help_text="The most games to play after closing, to settle the top places.",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="disqualified_at",
            field=models.DateTimeField(
                blank=True,
                help_text="The bots that were struck out with them have this time.",
                null=True,
            ),
        ),
    ]
