from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0005_add_jobs_for_unfinished_work"),
        ("practice", "0001_initial"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="table",
            name="attempts",
        ),
        migrations.RemoveField(
            model_name="table",
            name="lease",
        ),
        migrations.RemoveField(
            model_name="table",
            name="lease_until",
        ),
        migrations.RemoveField(
            model_name="table",
            name="slow",
        ),
        migrations.RemoveField(
            model_name="table",
            name="worker",
        ),
        migrations.RemoveField(
            model_name="trial",
            name="attempts",
        ),
        migrations.RemoveField(
            model_name="trial",
            name="lease",
        ),
        migrations.RemoveField(
            model_name="trial",
            name="lease_until",
        ),
        migrations.RemoveField(
            model_name="trial",
            name="slow",
        ),
        migrations.RemoveField(
            model_name="trial",
            name="worker",
        ),
        migrations.AlterField(
            model_name="trial",
            name="line",
            field=models.PositiveIntegerField(
                blank=True, help_text="The line of bot.py that the message refers to.", null=True
            ),
        ),
    ]
