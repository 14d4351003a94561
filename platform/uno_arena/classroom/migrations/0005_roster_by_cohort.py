from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("classroom", "0004_make_classes_courses")]

    operations = [
        migrations.RemoveConstraint("rosterentry", "one_roster_row"),
        migrations.RemoveField("rosterentry", "league"),
        migrations.RemoveField("rosterentry", "team"),
        migrations.RemoveField("criterion", "place"),
        migrations.AlterField(
            "rosterentry",
            "cohort",
            models.ForeignKey("leagues.cohort", models.CASCADE, related_name="roster"),
        ),
        migrations.AddConstraint(
            "rosterentry", models.UniqueConstraint(fields=("cohort", "user"), name="one_roster_row")
        ),
    ]
