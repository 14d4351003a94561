from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0005_add_jobs_for_unfinished_work"),
        ("bots", "0005_remove_owners"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="version",
            name="attempts",
        ),
        migrations.RemoveField(
            model_name="version",
            name="lease",
        ),
        migrations.RemoveField(
            model_name="version",
            name="lease_until",
        ),
        migrations.RemoveField(
            model_name="version",
            name="slow_check",
        ),
        migrations.RemoveField(
            model_name="version",
            name="worker",
        ),
        migrations.AddField(
            model_name="version",
            name="stays_slow",
            field=models.BooleanField(
                default=False, help_text="No later match can show it to be quick."
            ),
        ),
    ]
