from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0006_bot_packages"),
    ]

    operations = [
        migrations.AlterField(
            model_name="job",
            name="priority",
            field=models.SmallIntegerField(
                choices=[
                    (-1, "It gives an upload its first rank"),
                    (0, "Somebody is waiting for it"),
                    (1, "Normal"),
                    (2, "Background"),
                ],
                default=0,
            ),
        ),
    ]
