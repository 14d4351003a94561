from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leagues", "0006_remove_teams"),
    ]

    operations = [
        migrations.AddField(
            model_name="league",
            name="shows_names",
            field=models.BooleanField(
                default=False, help_text="Even in a class, everyone sees whose each bot is."
            ),
        ),
    ]
