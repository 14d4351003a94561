"""Draws progress bars and tables. rich is slow to import, so it is loaded only to draw."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

_SECONDS_BETWEEN_FRAMES = 0.1
_SECONDS_BETWEEN_LINES = 2.0


@contextmanager
def progress(total: int | None, caption: Callable[[int], str]) -> Iterator[Callable[[int], None]]:
    """Show a bar on a terminal, or else a line now and then. Call what it yields with the count."""
    if not sys.stderr.isatty():
        yield _progress_in_lines(caption)
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    # The caller's thread draws the bar. A second thread would slow the referee down.
    bar = Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True)
    task = bar.add_task(caption(0), total=total)
    next_frame = 0.0

    def advance(done: int) -> None:
        nonlocal next_frame
        if time.monotonic() >= next_frame:
            next_frame = time.monotonic() + _SECONDS_BETWEEN_FRAMES
            bar.update(task, completed=done, description=caption(done), refresh=True)

    with bar:
        yield advance


def _progress_in_lines(caption: Callable[[int], str]) -> Callable[[int], None]:
    next_line = time.monotonic() + _SECONDS_BETWEEN_LINES

    def advance(done: int) -> None:
        nonlocal next_line
        if time.monotonic() >= next_line:
            next_line = time.monotonic() + _SECONDS_BETWEEN_LINES
            print(caption(done), file=sys.stderr, flush=True)

    return advance


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print names in the first column and figures in the others. No cell is read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(headings[0], overflow="fold")
    for heading in headings[1:]:
        table.add_column(heading, justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(table)


def percent_range(interval: tuple[float, float]) -> str:
    return f"{interval[0]:.1%} to {interval[1]:.1%}"
