from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("bots", "0009_cut_uploads_up")]

    operations = [
        migrations.RemoveField(model_name="upload", name="data"),
        migrations.RemoveField(model_name="upload", name="packed_bundle"),
    ]
