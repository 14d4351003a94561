"""The code that every author is given: the starter bot, and the manual's longer examples."""

from pathlib import Path


def starter_source() -> str:
    return Path(__file__).with_name("starter_bot.py").read_text(encoding="utf-8")


def example_files() -> dict[str, Path]:
    """By their paths within `examples`, which a wheel has here and a checkout at its root."""
    folder = Path(__file__).with_name("examples")
    if not folder.is_dir():
        folder = Path(__file__).parents[2] / "examples"
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*.py"))}
