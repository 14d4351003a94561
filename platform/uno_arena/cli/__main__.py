"""Lets `python -m uno_arena.cli` stand for `uno-arena`."""

from uno_arena.cli import main

raise SystemExit(main())
