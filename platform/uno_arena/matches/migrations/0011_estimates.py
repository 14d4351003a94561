from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0010_secrets_in_classes"),
    ]

    operations = [
        migrations.AlterField(
            model_name="match",
            name="kind",
            field=models.CharField(
                choices=[
                    ("ladder", "Ladder"),
                    ("challenge", "Challenge"),
                    ("tournament", "Tournament"),
                    ("grading", "Grading"),
                    ("estimate", "Estimate"),
                    ("practice", "Practice"),
                ],
                default="ladder",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="match",
            name="staff_only",
            field=models.BooleanField(
                default=False, help_text="It is for a mark or an estimate, or of a hidden final."
            ),
        ),
    ]
