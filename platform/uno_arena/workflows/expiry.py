"""Deleting what has outlived its use, in every app."""

import logging
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import Q
from django.utils import timezone

from uno_arena.accounts.models import OneTimeLink
from uno_arena.bots.storage import delete_unused_pieces
from uno_arena.core.models import Attempt
from uno_arena.matches.records import expire_notes, expire_records
from uno_arena.practice.storing import delete_practice

PRACTICE_KEPT = timedelta(days=7)

log = logging.getLogger(__name__)


def delete_expired() -> None:
    """Delete old replays, output, practice, links and sessions. Results and ratings stay."""
    now = timezone.now()
    records = notes = 0
    if settings.RECORD_DAYS:
        records = expire_records(now - timedelta(days=settings.RECORD_DAYS))
    if settings.OUTPUT_DAYS:
        notes = expire_notes(now - timedelta(days=settings.OUTPUT_DAYS))
    delete_practice(Q(changed_at__lt=now - PRACTICE_KEPT))
    delete_unused_pieces()
    Attempt.objects.filter(expires_at__lt=now).delete()
    OneTimeLink.objects.filter(expires_at__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()
    if records or notes:
        log.info("expired", extra={"records": records, "notes": notes})
