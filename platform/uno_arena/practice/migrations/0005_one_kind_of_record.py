from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("practice", "0004_move_records"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="practicegame",
            name="record",
        ),
        migrations.RemoveField(
            model_name="trial",
            name="record",
        ),
    ]
