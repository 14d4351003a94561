import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("leagues", "0004_play_by_hand"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Table",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lease", models.UUIDField(blank=True, editable=False, null=True)),
                (
                    "lease_until",
                    models.DateTimeField(
                        blank=True, help_text="Until then, no worker may take the job.", null=True
                    ),
                ),
                ("worker", models.CharField(blank=True, max_length=100)),
                (
                    "attempts",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="How often a host has failed at it."
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("your-turn", "Your Turn"),
                            ("over", "Over"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=9,
                    ),
                ),
                (
                    "slow",
                    models.BooleanField(default=False, help_text="It was moved aside as slow."),
                ),
                ("seed", models.CharField(help_text="A secret until it is over.", max_length=64)),
                ("rules", models.JSONField()),
                (
                    "names",
                    models.JSONField(help_text="The person or their bot, and then the opponents."),
                ),
                ("games", models.PositiveIntegerField(default=1)),
                (
                    "record",
                    models.BinaryField(
                        default=b"", help_text="Once it is over, if anything was played."
                    ),
                ),
                (
                    "message",
                    models.TextField(
                        blank=True, help_text="What went wrong, or why it was cut short."
                    ),
                ),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "guest",
                    models.CharField(
                        blank=True,
                        db_index=True,
                        help_text="With no user, a key in their session.",
                        max_length=64,
                    ),
                ),
                (
                    "opponents",
                    models.JSONField(
                        help_text="From seat 1: a house bot's name, or a version's id."
                    ),
                ),
                ("choices", models.BinaryField(default=b"")),
                (
                    "turn",
                    models.PositiveIntegerField(
                        default=0, help_text="How many moves the person has made."
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="leagues.league",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lease", models.UUIDField(blank=True, editable=False, null=True)),
                (
                    "lease_until",
                    models.DateTimeField(
                        blank=True, help_text="Until then, no worker may take the job.", null=True
                    ),
                ),
                ("worker", models.CharField(blank=True, max_length=100)),
                (
                    "attempts",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="How often a host has failed at it."
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("your-turn", "Your Turn"),
                            ("over", "Over"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=9,
                    ),
                ),
                (
                    "slow",
                    models.BooleanField(default=False, help_text="It was moved aside as slow."),
                ),
                ("seed", models.CharField(help_text="A secret until it is over.", max_length=64)),
                ("rules", models.JSONField()),
                (
                    "names",
                    models.JSONField(help_text="The person or their bot, and then the opponents."),
                ),
                ("games", models.PositiveIntegerField(default=1)),
                (
                    "record",
                    models.BinaryField(
                        default=b"", help_text="Once it is over, if anything was played."
                    ),
                ),
                (
                    "message",
                    models.TextField(
                        blank=True, help_text="What went wrong, or why it was cut short."
                    ),
                ),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("packed_bundle", models.BinaryField(help_text="Emptied once it has been played.")),
                (
                    "notes",
                    models.BinaryField(default=b"", help_text="What the bot printed and raised."),
                ),
                (
                    "line",
                    models.PositiveIntegerField(
                        blank=True, help_text="Of `message`, in bot.py.", null=True
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="leagues.league",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
