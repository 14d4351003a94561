from django.apps.registry import Apps
from django.db import migrations, models


def mark_first_links(apps: Apps, _: object) -> None:
    """An account with no password yet got its link from `adduser`, along with its token."""
    links = apps.get_model("accounts", "OneTimeLink").objects
    links.filter(purpose="reset", user__password__startswith="!").update(keeps_tokens=True)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_move_attempts_to_core")]

    operations = [
        migrations.AddField(
            model_name="onetimelink",
            name="keeps_tokens",
            field=models.BooleanField(
                default=False, help_text="It sets a new account's first password."
            ),
        ),
        migrations.RunPython(mark_first_links, migrations.RunPython.noop),
    ]
