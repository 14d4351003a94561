from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0008_one_job_table"),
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
                    ("practice", "Practice"),
                ],
                default="ladder",
                max_length=10,
            ),
        ),
    ]
