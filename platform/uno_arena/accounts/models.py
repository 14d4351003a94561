"""Accounts and what proves them. Secrets are stored only as hashes."""

from typing import TypeAlias

from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import AbstractUser, AnonymousUser
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class User(AbstractUser):
    is_organiser = models.BooleanField(default=False, help_text="May create leagues.")
    deleted_at = models.DateTimeField(null=True, blank=True, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="one_user_for_each_name",
                violation_error_message="That name is taken. Choose another.",
            )
        ]

    @property
    def is_admin(self) -> bool:
        return self.is_active and self.is_superuser

    @property
    def identities(self) -> models.QuerySet[SocialAccount]:
        """Who they are to an LMS or an OpenID provider."""
        found: models.QuerySet[SocialAccount] = SocialAccount.objects.filter(user=self)
        return found.order_by("pk")


Viewer: TypeAlias = User | AnonymousUser
"""Whoever is asking, signed in or not."""


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=60, blank=True)
    prefix = models.CharField(max_length=12, help_text="Enough of the token to recognise it.")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.prefix}…"


class OneTimeLink(models.Model):
    class Purpose(models.TextChoices):
        ADMIN = "admin", "Create the first admin"
        RESET = "reset", "Set a password"

    purpose = models.CharField(max_length=8, choices=Purpose)
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="links")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    keeps_tokens = models.BooleanField(
        default=False, help_text="It sets a new account's first password."
    )

    def __str__(self) -> str:
        return self.get_purpose_display()
