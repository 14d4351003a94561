"""Compare a league's fingerprints, and write up each group of copies as a flag."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from uno_arena.bots.models import Upload, Version
from uno_arena.flags.detection.behaviour import Choices
from uno_arena.flags.detection.copies import Copy, Given, Specimen, find_copies, groups_of
from uno_arena.flags.detection.index import NO_KEYS
from uno_arena.flags.detection.public import public_choices
from uno_arena.flags.detection.source import shared_passages
from uno_arena.flags.entrants import owners_in
from uno_arena.flags.fingerprints import (
    STRONGEST_HOUSE_BOT,
    deals_of,
    method_of,
    protected,
    screened,
    to_play_on,
)
from uno_arena.flags.models import Fingerprint, Flag, Screening

_EXAMPLES = 8


def copy_flags(screening: Screening, give_way: Callable[[], None]) -> tuple[list[Flag], set[int]]:
    """A flag for each group of bots that are alike, and the versions that were nearly flagged."""
    uploaders = dict(screening.league.versions.values_list("pk", "uploaded_by"))
    found = find_copies(_specimens(screening), _given(screening), give_way)
    # Someone who has moved to another team may bring their own work along.
    copies = [c for c in found.copies if uploaders[c.first.version] != uploaders[c.second.version]]
    return [_flag(screening, group, give_way) for group in groups_of(copies)], found.near


def _flag(screening: Screening, group: Sequence[Copy], give_way: Callable[[], None]) -> Flag:
    pairs: list[dict[str, Any]] = []
    for copy in group:
        give_way()
        pairs.append(
            {
                "version_ids": [copy.first.version, copy.second.version],
                "summary": _summary(copy),
                "source": _source_evidence(copy),
                "behaviour": _behaviour_evidence(copy),
            }
        )
    evidence, *more = pairs
    del evidence["version_ids"]
    oldest = sorted({each.bot for copy in group for each in (copy.first, copy.second)})[:2]
    return Flag(
        league=screening.league,
        kind=Flag.Kind.COPY,
        subject="bots {} and {}".format(*oldest),
        version_id=group[0].first.version,
        other_id=group[0].second.version,
        strength=max(copy.strength for copy in group),
        evidence=evidence | {"more": more} if more else evidence,
    )


def _given(screening: Screening) -> Given:
    code, choices = NO_KEYS, public_choices(deals_of(screening))
    for handout in screening.league.handouts.filter(method=method_of(screening)).defer("data"):
        code = np.union1d(code, np.frombuffer(handout.source, "<u4"))
        choices = np.union1d(choices, Choices.unpack(bytes(handout.choices)).keys())
    return Given(code, choices)


def _specimens(screening: Screening) -> list[Specimen]:
    league = screening.league
    taken = Fingerprint.objects.filter(version__in=screened(league))
    taken = taken.filter(method__in=[method_of(screening), to_play_on(screening)])
    rows = list(taken.values_list("version", "source", "choices"))
    owners, originals = owners_in(league), set(protected(league).values_list("pk", flat=True))
    return [
        Specimen(
            version,
            owners[version].bot,
            owners[version].entrant,
            np.frombuffer(source, "<u4"),
            Choices.unpack(bytes(choices)),
            house=owners[version].house,
            protected=version in originals,
        )
        for version, source, choices in rows
    ]


def _summary(copy: Copy) -> str:
    sentences = []
    if copy.first.protected:
        name = Version.objects.values_list("bot__name", flat=True).get(pk=copy.first.version)
        is_master = copy.first.house and name == STRONGEST_HOUSE_BOT
        sentences.append(f"Like {'the house bot master' if is_master else 'a grading baseline'}.")
    if copy.by_source:
        sentences.append(f"{copy.source_share:.0%} of the source is shared.")
    if copy.by_behaviour:
        positions, same, telling = copy.agreement
        sentences.append(
            f"The same choice in {same:,} of {positions:,} positions, {telling:,} of them unusual."
        )
    return " ".join(sentences)


def _source_evidence(copy: Copy) -> dict[str, Any]:
    """Passages are kept as line numbers, so that erasing an upload erases all of its code."""
    one, other = (
        Upload.objects.get(version=each.version).bundle() for each in (copy.first, copy.second)
    )
    passages = shared_passages(one, other, copy.shared.tolist()) if one and other else []
    return {
        "alike": copy.by_source,
        "share": copy.source_share,
        "fingerprints": len(copy.shared),
        "passages": [[asdict(lines) for lines in passage] for passage in passages],
    }


def _behaviour_evidence(copy: Copy) -> dict[str, Any]:
    kept = Fingerprint.objects.filter(version__in=[copy.first.version, copy.second.version])
    lists = list(kept.values_list("examples", flat=True))
    shared = [each for each in lists[0] if each in lists[1]] if len(lists) == 2 else []
    return {
        "alike": copy.by_behaviour,
        "positions": copy.agreement.positions,
        "same": copy.agreement.same,
        "unusual": copy.agreement.telling,
        "examples": [
            {name: value for name, value in example.items() if name != "position"}
            for example in shared[:_EXAMPLES]
        ],
    }
