from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial"), ("core", "0001_initial")]

    operations = [
        migrations.RunSQL(
            'INSERT INTO core_attempt ("key", expires_at) '
            'SELECT "key", expires_at FROM accounts_attempt'
        ),
        migrations.DeleteModel("Attempt"),
    ]
