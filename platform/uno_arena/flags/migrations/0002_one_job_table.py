from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0005_add_jobs_for_unfinished_work"),
        ("flags", "0001_initial"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="screening",
            name="attempts",
        ),
        migrations.RemoveField(
            model_name="screening",
            name="lease",
        ),
        migrations.RemoveField(
            model_name="screening",
            name="lease_until",
        ),
        migrations.RemoveField(
            model_name="screening",
            name="worker",
        ),
    ]
