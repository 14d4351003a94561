"""The staff's pages of flags: the list, each one's evidence, and dismissing one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO, cast

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from uno_arena.bots.models import Version
from uno_arena.bots.source import source_files
from uno_arena.core.errors import InvalidError
from uno_arena.core.text import storable
from uno_arena.flags import handouts, review
from uno_arena.flags.detection.statements import MOST_BYTES
from uno_arena.flags.fingerprints import screened, without_fingerprint
from uno_arena.flags.models import Flag
from uno_arena.flags.screening import hurry
from uno_arena.matches.models import Match
from uno_arena.web.refusals import refusal_as_message
from uno_arena.web.rendering import render_live
from uno_arena.web.request import HtmxRequest, paginate, query_number, signed_in
from uno_arena.web.staff import find_own_league, manage_context
from uno_arena.workflows.lookup import find

_PAGE_SIZE = 50
_LONGEST_LINE = 300
_GAMES_LINKED = 5


@dataclass(frozen=True)
class Excerpt:
    file: str
    lines: list[tuple[int, str]]


def flag_list(request: HtmxRequest, slug: str) -> HttpResponse:
    league = find_own_league(request, slug)
    screening = hurry(league)
    versions = screened(league).filter(bot__house=False)
    context = manage_context(request, league, "flags") | {
        "screening": screening,
        "versions": versions.count(),
        "waiting": without_fingerprint(screening).filter(bot__house=False).count(),
        "unplayed": versions.filter(fingerprint__choices=b"").count(),
        "handouts": league.handouts.only("league", "filename"),
        "page": paginate(request, league.flags.all().in_order(), _PAGE_SIZE),
    }
    return render_live(request, "flags/list.html", "flags/rows.html", context)


def flag_page(request: HttpRequest, pk: int) -> HttpResponse:
    flag = _find_flag(request, pk)
    context = manage_context(request, flag.league, "flags")
    context |= {"flag": flag, "shown": flag.evidence, "named": (flag.version, flag.other)}
    if flag.kind == Flag.Kind.COPY:
        context |= _copy_context(request, flag)
    else:
        context |= _thrown_context(request, flag)
    return render(request, f"flags/{flag.kind}.html", context)


@require_POST
def dismiss(request: HttpRequest, pk: int) -> HttpResponse:
    flag = _find_flag(request, pk)
    with refusal_as_message(request):
        review.dismiss(signed_in(request), flag, request.POST.get("note", ""))
        messages.success(request, "The flag is dismissed.")
        return redirect("flags", flag.league.slug)
    return redirect("flag", pk)


@require_POST
def reopen(request: HttpRequest, pk: int) -> HttpResponse:
    with refusal_as_message(request):
        review.reopen(signed_in(request), _find_flag(request, pk))
    return redirect("flag", pk)


@require_POST
def add_handout(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_own_league(request, slug)
    with refusal_as_message(request):
        if (file := request.FILES.get("file")) is None:
            raise InvalidError("Choose a .py file or a zip.")
        added = handouts.add_handout(
            signed_in(request), league, cast(BinaryIO, file), file.name or ""
        )
        messages.success(request, f"{added} is no longer evidence of copying.")
    return redirect("flags", slug)


@require_POST
def remove_handout(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    handout = find(find_own_league(request, slug).handouts.all(), pk=pk)
    handouts.remove_handout(signed_in(request), handout)
    return redirect("flags", slug)


def _find_flag(request: HttpRequest, pk: int) -> Flag:
    return find(Flag.objects.visible_to(request.user).in_order(), pk=pk)


def _copy_context(request: HttpRequest, flag: Flag) -> dict[str, Any]:
    """List a group's pairs, with the evidence for the one that `?pair=` names."""
    versions = _named_versions().in_bulk(flag.version_ids)
    first = flag.evidence | {"version_ids": [flag.version_id, flag.other_id]}
    pairs = [
        pair | {"named": [versions[pk] for pk in pair["version_ids"]]}
        for pair in (first, *flag.evidence.get("more", []))
    ]
    shown = pairs[min(query_number(request, "pair") or 0, len(pairs) - 1)]
    passages = list(_passages(shown["source"]["passages"], shown["named"]))
    return {"pairs": pairs, "shown": shown, "named": shown["named"], "passages": passages}


def _named_versions() -> QuerySet[Version]:
    return Version.objects.select_related("bot__entrant__contact", "uploaded_by")


def _passages(passages: list[Any], pair: list[Version]) -> Iterator[list[Excerpt]]:
    """Each shared passage as an excerpt of either version."""
    named = {lines["file"] for passage in passages for lines in passage}
    sides = [
        {
            file.name: file.content[:MOST_BYTES].split(b"\n")
            for file in source_files(version)
            if file.name in named
        }
        for version in pair
    ]
    for passage in passages:
        yield [_excerpt(files, **lines) for files, lines in zip(sides, passage, strict=True)]


def _excerpt(files: dict[str, list[bytes]], file: str, first: int, last: int) -> Excerpt:
    lines = files.get(file, [])[first - 1 : last]
    shown = [storable(line[:_LONGEST_LINE].decode(errors="replace")).rstrip() for line in lines]
    return Excerpt(file, list(enumerate(shown, start=first)))


def _thrown_context(request: HttpRequest, flag: Flag) -> dict[str, Any]:
    page = paginate(request, flag.evidence["matches"], _PAGE_SIZE)
    rows = (flag.evidence["ladder"] or {}).get("rows", [])
    versions = _named_versions().in_bulk([*flag.version_ids, *(row["version_id"] for row in rows)])
    matches = Match.objects.prefetch_related("seats").in_bulk([each["id"] for each in page])
    return {
        "page": page,
        "meetings": [
            each
            | {
                "match": matches[each["id"]],
                "opponent": versions[each["opponent_id"]],
                "lost": _games_lost(matches[each["id"]], flag.version_id, each["opponent_id"]),
            }
            for each in page
        ],
        "places": [row | {"version": versions[row["version_id"]]} for row in rows],
    }


def _games_lost(match: Match, version: int, opponent: int) -> list[int]:
    """The numbers of the first few games in which the version finished behind the opponent."""
    positions = {seat.version_id: seat.position for seat in match.seats.all()}
    games = enumerate(match.game_ranks(), start=1)
    lost = [n for n, ranks in games if ranks[positions[version]] > ranks[positions[opponent]]]
    return lost[:_GAMES_LINKED]
