from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("leagues", "0007_secrets_in_classes")]

    operations = [
        migrations.CreateModel(
            "Cohort",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                )
            ],
        ),
        migrations.AddField(
            "league",
            "cohort",
            models.ForeignKey("leagues.cohort", models.CASCADE, null=True, related_name="leagues"),
        ),
        migrations.AddField(
            "league",
            "grades_at_deadline",
            models.BooleanField(
                default=True, help_text="If it has a scheme, a grading run starts by itself."
            ),
        ),
        migrations.AddField(
            "membership",
            "cohort",
            models.ForeignKey(
                "leagues.cohort", models.CASCADE, null=True, related_name="memberships"
            ),
        ),
    ]
