from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0004_correct_stored_results"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="wins_so_far",
            field=models.JSONField(blank=True, default=list, help_text="By position, as it runs."),
        ),
        migrations.AlterField(
            model_name="match",
            name="staff_only",
            field=models.BooleanField(
                default=False, help_text="It is a grading run's, or a hidden final's."
            ),
        ),
    ]
