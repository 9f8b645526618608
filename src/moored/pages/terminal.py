"""Terminal output on which text from users and models is always plain."""

import shutil
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rich import box
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from moored.pages.plain import printable

TONES = {"good": "green", "fair": "yellow", "bad": "red", "unknown": "dim"}
"""The style for each tone of the page's badges."""
_WIDTH_WHEN_PIPED = 120


def show(*parts: RenderableType) -> None:
    """Print on stdout. A plain string is made safe here; build anything else with `text` and `table`."""
    width = None if sys.stdout.isatty() else shutil.get_terminal_size((_WIDTH_WHEN_PIPED, 0)).columns
    console = Console(markup=False, highlight=False, emoji=False, width=width)
    for part in parts:
        # A line that the terminal wraps by itself can still be copied whole, as a path must be.
        console.print(text(part) if isinstance(part, str) else part, soft_wrap=isinstance(part, str))


def text(content: str, style: str = "") -> Text:
    return Text(printable(content), style=style)


def table(headers: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> Table:
    """Cells fold rather than lose their ends."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        grid.add_column(text(header), overflow="fold")
    for row in rows:
        grid.add_row(*(text(cell) if isinstance(cell, str) else cell for cell in row))
    return grid


@dataclass(frozen=True, slots=True)
class FiguresTable:
    """Where the screen is too narrow, each interval goes under its figure, and is not broken in two."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str | Text]]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        def fits(headers: Sequence[str]) -> bool:
            measured = console.measure(table(headers, self.rows), options=options.update_width(10_000))
            return measured.maximum <= options.max_width

        headers = self.headers if fits(self.headers) else [h.replace("/", "/\n") for h in self.headers]
        if fits([""] * len(headers)):
            yield table(headers, self.rows)
        else:
            yield table(headers, ([first, *map(stacked, rest)] for first, *rest in self.rows))


def stacked(cell: str | Text) -> Text:
    if isinstance(cell, Text):
        return text(cell.plain.replace(": ", ":\n"), str(cell.style))
    value, _, interval = cell.partition(" (")
    return text(value) + text(f"\n({interval}" if interval else "", "dim")
