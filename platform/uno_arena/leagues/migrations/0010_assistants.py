from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leagues", "0009_members_by_cohort"),
    ]

    operations = [
        migrations.AddField(
            model_name="membership",
            name="assistant",
            field=models.BooleanField(
                default=False,
                help_text="Staff who only read, mark and answer. The rest are teachers.",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="sections",
            field=models.JSONField(
                blank=True,
                default=list,
                help_text="Those that an assistant is kept to. Empty for all.",
            ),
        ),
        migrations.AlterField(
            model_name="membership",
            name="made_account",
            field=models.BooleanField(
                default=False, help_text="The account was made by following this cohort's invite."
            ),
        ),
    ]
