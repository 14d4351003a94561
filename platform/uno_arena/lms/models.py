"""The LMSs that an admin has connected, and what their courses, people and columns are here."""

import re
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.dispatch import receiver
from django.utils import timezone

from uno_arena.classroom.history import marks_changed
from uno_arena.classroom.models import Course, RosterEntry
from uno_arena.leagues.models import League

_ADDRESS = RegexValidator(
    r"^https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?(/\S*)?$", "Give a whole web address."
)


def origin(url: str) -> str:
    """The scheme, host and port of an address."""
    return "://".join(urlsplit(url.lower())[:2])


class Platform(models.Model):
    """An LMS, by LTI's name for one."""

    name = models.CharField(max_length=80, help_text="As its users know it, such as Moodle.")
    issuer = models.CharField(max_length=200, validators=[_ADDRESS], help_text="Its platform ID.")
    client_id = models.CharField("client ID", max_length=200)
    deployments = models.CharField(
        "deployment IDs", max_length=4000, blank=True, help_text="With spaces between them."
    )
    sign_in_url = models.CharField("authentication address", max_length=500, validators=[_ADDRESS])
    token_url = models.CharField("access token address", max_length=500, validators=[_ADDRESS])
    keys_url = models.CharField("public key set address", max_length=500, validators=[_ADDRESS])
    token_audience = models.CharField(
        max_length=500, blank=True, help_text="Only if the LMS names one, as Brightspace does."
    )
    other_urls = models.CharField(
        "other addresses",
        max_length=1000,
        blank=True,
        help_text="Any other host of its rosters and gradebooks, like https://school.example.org.",
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["issuer", "client_id"],
                name="one_registration",
                violation_error_message="That LMS is connected already.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if not all(re.search(_ADDRESS.regex, url) for url in self.other_urls.split()):
            raise ValidationError({"other_urls": _ADDRESS.message})

    @property
    def origins(self) -> set[str]:
        """Where the site may call it."""
        urls = [self.issuer, self.sign_in_url, self.token_url, self.keys_url]
        return set(map(origin, urls + self.other_urls.split()))


class Key(models.Model):
    """A key of the site's own. The newest signs what the site sends."""

    private = models.TextField()
    public = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Key {self.pk}"


class Launch(models.Model):
    """A checked message from an LMS, which waits while its person answers a question."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="+")
    nonce = models.CharField(max_length=64, unique=True, help_text="So that it is taken only once.")
    digest = models.CharField(max_length=64, unique=True, help_text="Of the secret that opens it.")
    browser = models.CharField(max_length=64, help_text="The digest of the cookie that began it.")
    claims = models.JSONField(help_text="Emptied once it is used.")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Launch {self.pk}"


class Context(models.Model):
    """A course in an LMS, and the one here that follows it."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="contexts")
    lms_id = models.CharField(max_length=255)
    course = models.OneToOneField(Course, models.CASCADE, related_name="context")
    members_url = models.TextField(blank=True)
    columns_url = models.TextField(blank=True)
    due_at = models.DateTimeField(default=timezone.now, help_text="When to call the LMS next.")
    roster_read_at = models.DateTimeField(null=True, blank=True)
    roster_problem = models.TextField(blank=True)
    marks_problem = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["platform", "lms_id"], name="one_context")]

    def __str__(self) -> str:
        return self.lms_id

    def ask_soon(self) -> None:
        Context.objects.filter(pk=self.pk).update(due_at=timezone.now())


@receiver(marks_changed)
def _make_due(cohort: int, **_: object) -> None:
    Context.objects.filter(course=cohort).update(due_at=timezone.now())


class Member(models.Model):
    """Someone in an LMS course. They may have no account yet."""

    class Role(models.TextChoices):
        TEACHER = "teacher"
        ASSISTANT = "assistant"
        STUDENT = "student"

    context = models.ForeignKey(Context, models.CASCADE, related_name="members")
    subject = models.CharField(max_length=255, help_text="The LMS's own id for them.")
    role = models.CharField(max_length=9, choices=Role, blank=True, help_text="Empty once gone.")
    listed_as = models.CharField(max_length=9, choices=Role, blank=True, help_text="By its roster.")
    row = models.OneToOneField(
        RosterEntry, models.CASCADE, null=True, blank=True, related_name="lms_member"
    )
    seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["context", "subject"], name="one_member")]

    def __str__(self) -> str:
        return self.subject


class Column(models.Model):
    """An assignment's column in an LMS gradebook, which LTI calls a line item."""

    context = models.ForeignKey(Context, models.CASCADE, related_name="columns")
    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    url = models.CharField(max_length=1000)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "url"], name="one_column")]

    def __str__(self) -> str:
        return self.url


class Delivery(models.Model):
    """The last score that was offered for one cell of an LMS gradebook."""

    column = models.ForeignKey(Column, models.CASCADE, related_name="deliveries", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="deliveries")
    score = models.JSONField()
    at = models.DateTimeField()
    refusal = models.TextField(blank=True, help_text="The LMS's answer. Empty if it took it.")

    class Meta:
        verbose_name_plural = "deliveries"
        constraints = [models.UniqueConstraint(fields=["column", "member"], name="one_delivery")]

    def __str__(self) -> str:
        return f"Delivery {self.pk}"
