from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("bots", "0007_secrets_in_classes")]

    operations = [
        migrations.CreateModel(
            name="Piece",
            fields=[
                ("sha256", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("size", models.PositiveIntegerField(help_text="As stored.")),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="upload",
            name="layout",
            field=models.JSONField(
                default=dict, help_text="How its pieces fit. Empty once erased."
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="pieces",
            field=models.ManyToManyField(related_name="uploads", to="bots.piece"),
        ),
    ]
