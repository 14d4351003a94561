from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leagues", "0003_classes"),
    ]

    operations = [
        migrations.AddField(
            model_name="league",
            name="by_hand",
            field=models.CharField(
                choices=[
                    ("off", "Nobody"),
                    ("house", "The house bots"),
                    ("entrants", "The house bots and the entrants' bots"),
                    ("all", "Every bot, the staff's too"),
                ],
                default="entrants",
                help_text="Whom a person may sit down against.",
                max_length=8,
            ),
        ),
    ]
