"""One version: the verdict of its check, its source, and what changed in it."""

import io

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from uno_arena.bots import source
from uno_arena.bots.access import may_inspect, may_read_source, owns
from uno_arena.bots.models import Upload, Version
from uno_arena.core.http import BYTES
from uno_arena.core.rate_limits import metered
from uno_arena.ladder.standings import standing_of
from uno_arena.ladder.yardstick import yardstick_of
from uno_arena.practice.staircase import climbed_by
from uno_arena.web.bots.bots import progress_context
from uno_arena.web.classroom.assignment import estimate_context
from uno_arena.web.highlight import highlight
from uno_arena.web.metering import expensive, guest_or_visitor
from uno_arena.web.refusals import refusal_as_page
from uno_arena.web.rendering import render_live
from uno_arena.web.request import HtmxRequest, query_number
from uno_arena.workflows.lookup import find, find_upload


@login_not_required
@refusal_as_page("Not so fast")
def version_page(request: HtmxRequest, pk: int) -> HttpResponse:
    version = find_upload(request.user, pk)
    standing = standing_of(version)
    context = progress_context(request.user, version) | {
        "standing": standing,
        "owns": owns(request.user, version.bot),
    }
    if standing and not standing.provisional:
        context |= _strength(version) | {"skill": standing.skill}
    if may_inspect(request.user, version):
        context |= {"may_inspect": True, "output": source.check_output(version)}
        if not request.htmx and not version.bot.house:
            context |= estimate_context(version)
    if not request.htmx and may_read_source(request.user, version):
        context |= {"may_read_source": True} | source_context(request, version)
    return render_live(request, "bots/version.html", "bots/verdict.html", context)


def _strength(version: Version) -> dict[str, object]:
    """Compare a placed version with the house bots, which says more than its rank does."""
    stairs = climbed_by([version.pk], version.league)
    return {
        "beaten": [stair.name for stair in stairs if stair.beaten],
        "yardstick": yardstick_of(version.league),
    }


def source_context(request: HttpRequest, version: Version) -> dict[str, object]:
    """List a version's files, and show the one that `?file=` names, or else the first."""
    with metered(guest_or_visitor(request)):
        files = source.source_files(version)
        asked = (file for file in files if file.name == request.GET.get("file"))
        file = next(asked, files[0] if files else None)
        code = highlight(file.text, file.name) if file and file.text is not None else None
    return {"files": files, "file": file, "code": code}


@login_not_required
@expensive
def changes(request: HttpRequest, pk: int) -> HttpResponse:
    """Show a version's diff against the one numbered `?from=`, or else the one before."""
    version = _readable_version(request, pk)
    others = (
        version.bot.versions.visible_to(request.user).exclude(pk=version.pk).order_by("-number")
    )
    old = find(others, number=query_number(request, "from") or version.number - 1)
    _check_readable(request, old)
    text = source.diff(old, version)
    context = {
        "league": version.league,
        "version": version,
        "old": old,
        "numbers": others.values_list("number", flat=True),
        "code": text and highlight(text, "changes.diff", numbered=False),
    }
    return render(request, "bots/changes.html", context)


@login_not_required
@expensive
def download(request: HttpRequest, pk: int) -> FileResponse:
    version = _readable_version(request, pk)
    upload = find(Upload.objects.all(), version=version)
    return FileResponse(
        io.BytesIO(upload.data), as_attachment=True, filename=version.filename, content_type=BYTES
    )


def _readable_version(request: HttpRequest, pk: int) -> Version:
    version = find_upload(request.user, pk)
    _check_readable(request, version)
    return version


def _check_readable(request: HttpRequest, version: Version) -> None:
    if not may_read_source(request.user, version):
        raise PermissionDenied("A bot's source is for its owner and its league's staff.")
