"""Mails a bot's authors when an upload is rejected, or a version is retired over their heads."""

import logging

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.urls import reverse

from uno_arena.bots.models import Version

_AT_A_TIME = 20

log = logging.getLogger(__name__)


def send_notices() -> None:
    """Send some of the mails that are due. None is sent twice; with the server down, all wait."""
    due = Version.objects.filter(mail_due=True)
    if not settings.MAIL_ENABLED:
        due.update(mail_due=False)
        return
    versions = list(due.select_related("bot__entrant", "league").order_by("pk")[:_AT_A_TIME])
    if not versions:
        return
    try:
        with get_connection() as connection:
            for version in versions:
                if due.filter(pk=version.pk).update(mail_due=False):
                    connection.send_messages(_mails(version))
    except OSError as error:
        log.warning("notices not sent", extra={"cause": str(error)})


def _mails(version: Version) -> list[EmailMessage]:
    if version.status not in (Version.Status.REJECTED, Version.Status.RETIRED):
        return []  # It has been put right meanwhile.
    subject = " ".join(f"{version} was {version.status} in {version.league.name}".split())
    link = settings.SITE_URL.rstrip("/") + reverse("version", args=[version.pk])
    parts = [f"{subject}.", version.retired_reason or version.message]
    body = "\n\n".join([*parts, link] if settings.SITE_URL else parts) + "\n"
    authors = version.bot.entrant.people()
    return [EmailMessage(subject, body, to=[user.email]) for user in authors if user.email]
