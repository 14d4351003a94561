"""A version's files as text, and what changed between two versions. `access` says who may see."""

from dataclasses import dataclass
from difflib import unified_diff

from uno_arena.bots.models import Upload, Version
from uno_arena.core.text import storable

#: Bounds on the work for one request. The upload itself can always be downloaded whole.
LARGEST_SHOWN = 256 * 1024
MOST_LINES_COMPARED = 3000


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
        parts.extend(unified_diff(old_lines, new_lines, labels[0], labels[1], lineterm=""))
    return "".join(f"{line}\n" for line in parts)


def _files_to_compare(version: Version) -> dict[str, SourceFile]:
    return {file.name if index else "": file for index, file in enumerate(source_files(version))}


def _lines(file: SourceFile | None) -> list[str] | None:
    text = file.text if file else ""
    return None if text is None else text.splitlines()
