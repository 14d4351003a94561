from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0009_one_kind_of_record"),
    ]

    operations = [
        migrations.AlterField(
            model_name="match",
            name="void_reason",
            field=models.TextField(blank=True, help_text="In a class, not for all to read."),
        ),
    ]
