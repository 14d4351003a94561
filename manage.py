#!/usr/bin/env python
"""Django's own commands, for the site whose data is beside this file."""

import os
import sys
from pathlib import Path

from django.core.management import execute_from_command_line

from uno_arena.environment import SettingError

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "uno_arena.settings")
    os.environ.setdefault("UNO_ARENA_DATA", str(Path(__file__).resolve().parent / "data"))
    try:
        execute_from_command_line()
    except SettingError as error:
        sys.exit(f"manage.py: {error}")
