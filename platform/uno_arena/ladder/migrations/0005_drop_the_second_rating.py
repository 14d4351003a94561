from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("ladder", "0004_plain_help_texts")]

    operations = [
        migrations.RemoveField("rating", "fit_mu"),
        migrations.RemoveField("rating", "fit_sigma"),
        migrations.RemoveField("rating", "fit_games"),
    ]
