"""Request sizes and file downloads, for the pages and the API alike."""

from collections.abc import Iterable

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

BYTES = "application/octet-stream"
JSON_LINES = "application/x-ndjson"


def declared_size(request: HttpRequest) -> int:
    """Return the body's length by its header. Django never reads more than this."""
    try:
        return int(request.META.get("CONTENT_LENGTH", ""))
    except ValueError:
        return 0


def download(parts: Iterable[bytes | str], media_type: str, filename: str) -> StreamingHttpResponse:
    """Stream a file as an attachment, so that a browser never runs what a user uploaded."""
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return StreamingHttpResponse(
        parts, content_type=media_type, headers={"Content-Disposition": disposition}
    )
