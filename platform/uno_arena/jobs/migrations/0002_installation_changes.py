from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="installation",
            name="changes",
            field=models.PositiveBigIntegerField(
                default=0, help_text="With no Redis, it goes up to wake the scheduler."
            ),
        ),
    ]
