import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0002_share_workers_by_time"),
        ("leagues", "0003_classes"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="bot",
            name="team",
            field=models.CharField(
                blank=True,
                help_text="The name of its owner's team, for lists to show.",
                max_length=100,
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="mail_due",
            field=models.BooleanField(default=False, help_text="Its authors are yet to be told."),
        ),
        migrations.AddField(
            model_name="version",
            name="uploaded_by",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(
                condition=models.Q(("mail_due", True)), fields=["id"], name="mail_queue"
            ),
        ),
    ]
