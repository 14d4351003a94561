from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("classroom", "0002_store_marks"),
        ("tournaments", "0004_entries_and_slots"),
    ]

    operations = [
        migrations.DeleteModel(
            name="Adjustment",
        ),
    ]
