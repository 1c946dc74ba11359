"""What the commands that change a store say on standard error."""

import sys
from typing import TYPE_CHECKING, Self

from spatialkg.errors import InputError

if TYPE_CHECKING:
    from spatialkg.kg.build.pipeline import BuildReport

__all__ = ["ProgressBar", "account", "counted"]

_LOG_INTERVAL_S = 5


class ProgressBar:
    """Follows a build. Where standard error is no terminal, the bar is drawn only every few seconds."""

    def __init__(self, *, shown: bool) -> None:
        from tqdm import tqdm

        terminal = sys.stderr.isatty()
        self._bar = tqdm(
            desc="Reading",
            disable=not shown,
            leave=not terminal,
            delay=0.5 if terminal else _LOG_INTERVAL_S,
            mininterval=0.1 if terminal else _LOG_INTERVAL_S,
            miniters=0,
            bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}",
        )

    def start(self, size: int) -> None:
        """Set the length of the bar."""
        self._bar.total = size

    def advance(self, size: int, report: "BuildReport") -> None:
        """Move the bar."""
        self._bar.set_postfix_str(counted(report.added + report.unchanged, "document"), refresh=False)
        self._bar.update(size)

    def refuse(self, error: InputError) -> None:
        """Name an unreadable document, above the bar."""
        if sys.stderr.isatty():
            self._bar.write(f"spatialkg: {error}", file=sys.stderr)
        else:
            print(f"spatialkg: {error}", file=sys.stderr)

    def finish(self) -> None:
        """Say what the rest of the wait is for."""
        self._bar.set_description_str("Closing the graph", refresh=sys.stderr.isatty())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._bar.close()


def counted(count: int, noun: str) -> str:
    """A count with its noun.

    >>> counted(1200, "place")
    '1,200 places'
    """
    return f"{count:,} {noun}{'s' * (count != 1)}"


def account(report: "BuildReport", seconds: float) -> str:
    """What a build did, and what it leaves to the user."""
    others = {
        "resumed": report.resumed,
        "moved": report.moved,
        "unchanged": report.unchanged,
        "dropped": report.dropped,
        "pruned": report.pruned,
        "unreadable": len(report.errors),
    }
    notes = ", ".join(f"{count:,} {name}" for name, count in others.items() if count)
    speed = f", {report.words / seconds:,.0f} words a second" if report.words else ""
    lines = [f"Built {counted(report.added, 'document')}{notes and f' ({notes})'} in {seconds:.1f} s{speed}."]
    if report.gone:
        lines.append(
            f"Kept {counted(report.gone, 'document')} whose source has gone: --prune removes such documents."
        )
    if report.unplaced:
        lines.append(
            f"Kept the corrections of {counted(len(report.unplaced), 'sentence')} that no text now has."
        )
    return "\n".join(lines)
