import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("practice", "0004_move_records"),
        ("matches", "0009_one_kind_of_record"),
        ("reviews", "0002_one_job_table"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="review",
            name="one_review",
        ),
        migrations.RemoveField(
            model_name="review",
            name="asked_at",
        ),
        migrations.RemoveField(
            model_name="review",
            name="game",
        ),
        migrations.RemoveField(
            model_name="review",
            name="subject",
        ),
        migrations.AlterField(
            model_name="review",
            name="place",
            field=models.PositiveIntegerField(
                help_text="Index of the reviewed game within its match."
            ),
        ),
        migrations.AlterField(
            model_name="review",
            name="record",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reviews",
                to="matches.storedrecord",
            ),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(fields=("record", "place"), name="one_review"),
        ),
    ]
