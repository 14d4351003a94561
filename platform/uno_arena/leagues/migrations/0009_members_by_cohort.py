from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("classroom", "0004_make_classes_courses"), ("leagues", "0008_add_cohorts")]

    operations = [
        migrations.RemoveConstraint("membership", "join_once"),
        migrations.RemoveField("membership", "league"),
        migrations.AlterField(
            "league",
            "cohort",
            models.ForeignKey("leagues.cohort", models.CASCADE, related_name="leagues"),
        ),
        migrations.AlterField(
            "membership",
            "cohort",
            models.ForeignKey("leagues.cohort", models.CASCADE, related_name="memberships"),
        ),
        migrations.AddConstraint(
            "membership", models.UniqueConstraint(fields=("cohort", "user"), name="join_once")
        ),
    ]
