from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0002_share_workers_by_time"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="released",
            field=models.BooleanField(default=False, help_text="Its entrant may see it as well."),
        ),
        migrations.AlterField(
            model_name="match",
            name="staff_only",
            field=models.BooleanField(default=False, help_text="It is a grading run's."),
        ),
    ]
