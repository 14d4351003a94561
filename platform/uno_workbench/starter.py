"""The bot that every author starts from, in `new` and in the site's editor."""

from pathlib import Path


def starter_source() -> str:
    return Path(__file__).with_name("starter_bot.py").read_text(encoding="utf-8")
