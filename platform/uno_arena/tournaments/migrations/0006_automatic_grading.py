from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0005_remove_adjustments"),
    ]

    operations = [
        migrations.AddField(
            model_name="duel",
            name="games",
            field=models.PositiveIntegerField(
                blank=True, help_text="Empty for its tournament's number.", null=True
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="follows_scheme",
            field=models.BooleanField(
                default=False, help_text="It marks by its league's scheme, and has none of its own."
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="graded_until",
            field=models.DateTimeField(
                blank=True,
                help_text="Entries that become final after this get graded too. Empty for none.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="stops_early",
            field=models.BooleanField(
                default=False, help_text="Each pairing plays only until luck can't change the mark."
            ),
        ),
    ]
