import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0003_teams_and_notices"),
        ("entrants", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="bot",
            name="entrant",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="bots",
                to="entrants.entrant",
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="erased",
            field=models.BooleanField(
                default=False, help_text="Its code went with a deleted account."
            ),
        ),
        migrations.AlterField(
            model_name="version",
            name="uploaded_by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="uploads",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]
