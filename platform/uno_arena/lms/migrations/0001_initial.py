import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("classroom", "0006_schemes_and_requests"),
        ("leagues", "0010_assistants"),
    ]

    operations = [
        migrations.CreateModel(
            name="Key",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("private", models.TextField()),
                ("public", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Context",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lms_id", models.CharField(max_length=255)),
                ("members_url", models.TextField(blank=True)),
                ("columns_url", models.TextField(blank=True)),
                (
                    "due_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When to call the LMS next."
                    ),
                ),
                ("roster_read_at", models.DateTimeField(blank=True, null=True)),
                ("roster_problem", models.TextField(blank=True)),
                ("marks_problem", models.TextField(blank=True)),
                (
                    "course",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="context",
                        to="classroom.course",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Column",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.CharField(max_length=1000)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="leagues.league",
                    ),
                ),
                (
                    "context",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="columns",
                        to="lms.context",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "subject",
                    models.CharField(help_text="The LMS's own id for them.", max_length=255),
                ),
                (
                    "role",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("teacher", "Teacher"),
                            ("assistant", "Assistant"),
                            ("student", "Student"),
                        ],
                        help_text="Empty once gone.",
                        max_length=9,
                    ),
                ),
                (
                    "listed_as",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("teacher", "Teacher"),
                            ("assistant", "Assistant"),
                            ("student", "Student"),
                        ],
                        help_text="By its roster.",
                        max_length=9,
                    ),
                ),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "context",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="lms.context",
                    ),
                ),
                (
                    "row",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lms_member",
                        to="classroom.rosterentry",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("score", models.JSONField()),
                ("at", models.DateTimeField()),
                (
                    "refusal",
                    models.TextField(
                        blank=True, help_text="The LMS's answer. Empty if it took it."
                    ),
                ),
                (
                    "column",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="lms.column",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="lms.member",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "deliveries",
            },
        ),
        migrations.CreateModel(
            name="Platform",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="As its users know it, such as Moodle.", max_length=80
                    ),
                ),
                (
                    "issuer",
                    models.CharField(
                        help_text="Its platform ID.",
                        max_length=200,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^https?://([\\w.-]+|\\[[\\da-f:]+\\])(:\\d+)?(/\\S*)?$",
                                "Give a whole web address.",
                            )
                        ],
                    ),
                ),
                ("client_id", models.CharField(max_length=200, verbose_name="client ID")),
                (
                    "deployments",
                    models.CharField(
                        blank=True,
                        help_text="With spaces between them.",
                        max_length=4000,
                        verbose_name="deployment IDs",
                    ),
                ),
                (
                    "sign_in_url",
                    models.CharField(
                        max_length=500,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^https?://([\\w.-]+|\\[[\\da-f:]+\\])(:\\d+)?(/\\S*)?$",
                                "Give a whole web address.",
                            )
                        ],
                        verbose_name="authentication address",
                    ),
                ),
                (
                    "token_url",
                    models.CharField(
                        max_length=500,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^https?://([\\w.-]+|\\[[\\da-f:]+\\])(:\\d+)?(/\\S*)?$",
                                "Give a whole web address.",
                            )
                        ],
                        verbose_name="access token address",
                    ),
                ),
                (
                    "keys_url",
                    models.CharField(
                        max_length=500,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^https?://([\\w.-]+|\\[[\\da-f:]+\\])(:\\d+)?(/\\S*)?$",
                                "Give a whole web address.",
                            )
                        ],
                        verbose_name="public key set address",
                    ),
                ),
                (
                    "token_audience",
                    models.CharField(
                        blank=True,
                        help_text="Only if the LMS names one, as Brightspace does.",
                        max_length=500,
                    ),
                ),
                (
                    "other_urls",
                    models.CharField(
                        blank=True,
                        help_text="Any other host of its rosters and gradebooks, like https://school.example.org.",
                        max_length=1000,
                        verbose_name="other addresses",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("issuer", "client_id"),
                        name="one_registration",
                        violation_error_message="That LMS is connected already.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Launch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "nonce",
                    models.CharField(
                        help_text="So that it is taken only once.", max_length=64, unique=True
                    ),
                ),
                (
                    "digest",
                    models.CharField(
                        help_text="Of the secret that opens it.", max_length=64, unique=True
                    ),
                ),
                (
                    "browser",
                    models.CharField(
                        help_text="The digest of the cookie that began it.", max_length=64
                    ),
                ),
                ("claims", models.JSONField(help_text="Emptied once it is used.")),
                ("expires_at", models.DateTimeField()),
                (
                    "platform",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="lms.platform",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="context",
            name="platform",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="contexts",
                to="lms.platform",
            ),
        ),
        migrations.AddConstraint(
            model_name="column",
            constraint=models.UniqueConstraint(fields=("league", "url"), name="one_column"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("context", "subject"), name="one_member"),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(fields=("column", "member"), name="one_delivery"),
        ),
        migrations.AddConstraint(
            model_name="context",
            constraint=models.UniqueConstraint(fields=("platform", "lms_id"), name="one_context"),
        ),
    ]
