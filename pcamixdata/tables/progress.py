"""Progress bars for long runs."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

Item = TypeVar("Item")


def with_progress(items: Iterable[Item], action: str, unit: str = "rows") -> Iterator[Item]:
    """Show a count on a terminal or in a notebook, once a run has lasted a second.

    With the unit "rows", each item is a chunk and counts as its length.
    """
    if not (sys.stderr and sys.stderr.isatty()) and "ipykernel" not in sys.modules:
        yield from items
        return
    from tqdm import tqdm

    are_chunks = unit == "rows"
    total = len(items) if isinstance(items, range) else None
    style: dict[str, Any] = {"unit": f" {unit}", "unit_scale": are_chunks, "leave": False}
    with tqdm(desc=action, total=total, delay=1, **style) as bar:
        for item in items:
            yield item
            bar.update(getattr(item, "shape", [0])[0] if are_chunks else 1)
