from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def mark_given_up(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    reviews = apps.get_model("reviews.Review").objects.using(editor.connection.alias)
    reviews.filter(done=False, attempts__gte=5).update(failed=True)


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0005_add_jobs_for_unfinished_work"),
        ("reviews", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="review",
            name="failed",
            field=models.BooleanField(default=False, help_text="The hosts gave up on it."),
        ),
        migrations.RunPython(mark_given_up),
        migrations.RemoveIndex(
            model_name="review",
            name="review_queue",
        ),
        migrations.RemoveField(
            model_name="review",
            name="attempts",
        ),
        migrations.RemoveField(
            model_name="review",
            name="lease",
        ),
        migrations.RemoveField(
            model_name="review",
            name="lease_until",
        ),
        migrations.RemoveField(
            model_name="review",
            name="share",
        ),
        migrations.RemoveField(
            model_name="review",
            name="worker",
        ),
        migrations.AlterField(
            model_name="review",
            name="place",
            field=models.PositiveIntegerField(help_text="The index of the game in its record."),
        ),
    ]
