from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0005_add_jobs_for_unfinished_work"),
        ("matches", "0007_remove_sponsors"),
    ]

    operations = [
        migrations.DeleteModel(
            name="Charge",
        ),
        migrations.RemoveField(
            model_name="match",
            name="attempts",
        ),
        migrations.RemoveField(
            model_name="match",
            name="lease",
        ),
        migrations.RemoveField(
            model_name="match",
            name="lease_until",
        ),
        migrations.RemoveField(
            model_name="match",
            name="pace",
        ),
        migrations.RemoveField(
            model_name="match",
            name="priority",
        ),
        migrations.RemoveField(
            model_name="match",
            name="share",
        ),
        migrations.RemoveField(
            model_name="match",
            name="worker",
        ),
    ]
