from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("entrants", "0002_fill_from_owners_and_teams"),
        ("matches", "0006_add_readers_and_shares"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="match",
            name="sponsor",
        ),
        migrations.RemoveField(
            model_name="match",
            name="released",
        ),
    ]
