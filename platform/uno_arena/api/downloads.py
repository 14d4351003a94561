"""Answers that are files, not JSON."""

from collections.abc import Iterable
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def download(parts: Iterable[bytes | str], media_type: str, filename: str) -> StreamingHttpResponse:
    """Always an attachment, so that a browser never runs what a user uploaded."""
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return StreamingHttpResponse(
        parts, content_type=media_type, headers={"Content-Disposition": disposition}
    )


def answers_with(media_type: str) -> dict[str, Any]:
    """What to add to the schema of a route that returns a `download`."""
    return {"responses": {200: {"content": {media_type: {}}}}}
