from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_first_password_links"),
        ("matches", "0005_running_score"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="readers",
            field=models.ManyToManyField(
                blank=True,
                help_text="They see it as well as staff.",
                related_name="shown_matches",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="share",
            field=models.CharField(
                default="site", help_text="Who pays for the work.", max_length=40
            ),
        ),
    ]
