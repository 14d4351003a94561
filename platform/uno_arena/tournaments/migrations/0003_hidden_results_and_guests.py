from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0002_marks"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="guest_code",
            field=models.CharField(
                blank=True,
                db_index=True,
                help_text="Opens its presentation to anyone.",
                max_length=32,
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="hidden",
            field=models.BooleanField(
                default=False, help_text="Only staff see its results as yet."
            ),
        ),
    ]
