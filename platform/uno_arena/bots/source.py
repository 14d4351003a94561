"""A version's files as text, and what changed between two versions. `access` says who may see."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import Match, SequenceMatcher

from uno_arena.bots.models import Upload, Version
from uno_arena.core.text import storable

#: Bounds on the work for one request. The upload itself can always be downloaded whole.
LARGEST_SHOWN = 256 * 1024
MOST_LINES_COMPARED = 3000
_SEARCHES_OF_A_LINE = 20


@dataclass(frozen=True)
class SourceFile:
    name: str
    content: bytes

    @property
    def text(self) -> str | None:
        """The file as text, or None if it is binary or too large to read in a page."""
        if len(self.content) > LARGEST_SHOWN or b"\0" in self.content:
            return None
        return storable(self.content.decode(errors="replace"))


def source_files(version: Version) -> list[SourceFile]:
    """List a version's files, the entry first. A refused or erased upload has none."""
    upload = getattr(version, "upload", None)
    bundle = upload.bundle() if upload else None
    if bundle is None:
        return []
    names = sorted(bundle.files, key=lambda name: name != bundle.entry)
    return [SourceFile(name, bundle.files[name]) for name in names]


def check_output(version: Version) -> str | None:
    """Return what it printed in its upload check, without loading its files."""
    return Upload.objects.filter(version=version).values_list("check_output", flat=True).first()


def diff(old: Version, new: Version) -> str:
    """Return a unified diff. The entry files are compared whatever their names."""
    parts, budget = [], MOST_LINES_COMPARED
    before, after = _files_to_compare(old), _files_to_compare(new)
    for name in after | before:
        was, now = before.get(name), after.get(name)
        if was and now and was.content == now.content:
            continue
        labels = [
            f"v{version.number}/{file.name}" if file else "/dev/null"
            for version, file in ((old, was), (new, now))
        ]
        old_lines, new_lines = _lines(was), _lines(now)
        if old_lines is None or new_lines is None or max(len(old_lines), len(new_lines)) > budget:
            parts.append(f"{labels[0]} and {labels[1]} differ, but are binary or too long to show.")
            continue
        budget -= max(len(old_lines), len(new_lines))
        if hunks := list(_hunks(old_lines, new_lines)):
            parts += [f"--- {labels[0]}", f"+++ {labels[1]}", *hunks]
    return "".join(f"{line}\n" for line in parts)


class _BoundedMatcher(SequenceMatcher[str]):
    """difflib can take cubic time. Past a budget, this shows what is left as replaced whole."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self._budget = _SEARCHES_OF_A_LINE * max(len(old), MOST_LINES_COMPARED // 10)

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        self._budget -= (ahi or 0) - alo
        if self._budget < 0:
            return Match(alo, blo, 0)
        return super().find_longest_match(alo, ahi, blo, bhi)


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    """As `difflib.unified_diff`, which can't be given another matcher."""

    def span(start: int, end: int) -> str:
        return str(end) if end == start + 1 else f"{min(start + 1, end)},{end - start}"

    for hunk in _BoundedMatcher(old, new).get_grouped_opcodes():
        yield f"@@ -{span(hunk[0][1], hunk[-1][2])} +{span(hunk[0][3], hunk[-1][4])} @@"
        for change, start, end, new_start, new_end in hunk:
            yield from (f"{' ' if change == 'equal' else '-'}{line}" for line in old[start:end])
            yield from (f"+{line}" for line in new[new_start:new_end] if change != "equal")


def _files_to_compare(version: Version) -> dict[str, SourceFile]:
    return {file.name if index else "": file for index, file in enumerate(source_files(version))}


def _lines(file: SourceFile | None) -> list[str] | None:
    text = file.text if file else ""
    return None if text is None else text.splitlines()
