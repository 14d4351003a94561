from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ladder", "0003_one_rating"),
    ]

    operations = [
        migrations.AlterField(
            model_name="ladder",
            name="rewinds",
            field=models.PositiveIntegerField(
                default=0, help_text="How often a ruling or a rebuild has undone results."
            ),
        ),
        migrations.AlterField(
            model_name="rating",
            name="fresh_target",
            field=models.PositiveIntegerField(
                default=0, help_text="The counted games that it needs, if many opponents are newer."
            ),
        ),
        migrations.AlterField(
            model_name="rating",
            name="uncounted_games",
            field=models.PositiveIntegerField(
                default=0, help_text="Games against opponents that have left, or that failed."
            ),
        ),
        migrations.AlterField(
            model_name="rating",
            name="widening",
            field=models.FloatField(
                default=1, help_text="Multiplies the interval, in a season that ended with no fit."
            ),
        ),
    ]
