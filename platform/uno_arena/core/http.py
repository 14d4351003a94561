"""Request sizes, file downloads and a middleware's type, for the pages and the API alike."""

import io
from collections.abc import Callable, Iterable, Sequence

from django.http import FileResponse, HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from uno_arena.core.spreadsheet import Cell, to_csv, to_xlsx

#: The largest request, except for a bot's upload.
FORM_LIMIT = 4 * 2**20
JSON_LIMIT = 64 * 2**10
BYTES = "application/octet-stream"
SHEET_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
JSON_LINES = "application/x-ndjson"

#: What a middleware is given, and what it returns.
Handler = Callable[[HttpRequest], HttpResponse]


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


def sheet_download(rows: Iterable[Sequence[Cell]], name: str, ending: str) -> FileResponse:
    """Answer with rows as a file of one of `SHEET_TYPES`."""
    data = io.BytesIO(to_xlsx(rows) if ending == "xlsx" else to_csv(rows))
    kind = SHEET_TYPES[ending] + ("; charset=utf-8" if ending == "csv" else "")
    return FileResponse(data, as_attachment=True, filename=f"{name}.{ending}", content_type=kind)
