"""Addresses that leave the site, in a mail or on the clipboard."""

from django.conf import settings
from django.http import HttpRequest


def public_url(request: HttpRequest, path: str = "") -> str:
    """Under the site's own address if it has one, whatever host the request named."""
    site: str = settings.SITE_URL or request.build_absolute_uri("/")
    return site.rstrip("/") + path
