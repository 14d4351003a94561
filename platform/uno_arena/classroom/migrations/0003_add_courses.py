from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0010_remove_whole_uploads"),
        ("classroom", "0002_store_marks"),
        ("entrants", "0002_fill_from_owners_and_teams"),
        ("leagues", "0008_add_cohorts"),
    ]

    operations = [
        migrations.CreateModel(
            "Course",
            [
                (
                    "cohort",
                    models.OneToOneField(
                        "leagues.cohort", models.CASCADE, primary_key=True, serialize=False
                    ),
                ),
                ("slug", models.SlugField(max_length=40, unique=True)),
                ("name", models.CharField(max_length=80)),
            ],
        ),
        migrations.CreateModel(
            "PlannedTeam",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "row",
                    models.ForeignKey(
                        "classroom.rosterentry", models.CASCADE, related_name="planned_teams"
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        "leagues.league",
                        models.CASCADE,
                        blank=True,
                        null=True,
                        related_name="planned_teams",
                        help_text="Empty for the course's next assignment that has teams.",
                    ),
                ),
                ("name", models.CharField(max_length=100)),
            ],
        ),
        migrations.AddField(
            "rosterentry",
            "cohort",
            models.ForeignKey("leagues.cohort", models.CASCADE, null=True, related_name="roster"),
        ),
        migrations.RenameField("criterion", "baseline", "place"),
        migrations.AddField(
            "criterion",
            "baseline",
            models.ForeignKey(
                "bots.version",
                models.RESTRICT,
                blank=True,
                null=True,
                related_name="criteria",
                help_text="Empty for a line that is marked by hand.",
            ),
        ),
    ]
