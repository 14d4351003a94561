from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0011_estimates"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="repeats_deals",
            field=models.BooleanField(
                default=True,
                help_text="Each deal is played from every seat. If not, it has one leg.",
            ),
        ),
    ]
