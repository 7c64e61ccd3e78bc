"""Reading the command's file, and saying how it was read and prepared."""

from argparse import Namespace
from collections.abc import Iterable
from textwrap import fill
from typing import Any

from pcamixdata.errors import quoted
from pcamixdata.files.reading import read_chunks, read_table
from pcamixdata.preparation.prepare import describe_changes
from pcamixdata.results.analysis import Result
from pcamixdata.tables.frames import TableLike

READING_OPTIONS = ("label", "header", "na", "sheet", "sep", "decimal", "encoding")
MOST_LISTED = 60
LINE_WIDTH = 100


def read(given: Namespace, **columns: Any) -> TableLike:
    """Return the table or, with --chunksize, its chunks. Both have `attrs`."""
    options = {name: getattr(given, name) for name in READING_OPTIONS} | columns
    if given.chunksize:
        return read_chunks(given.file, given.chunksize, **options)
    return read_table(given.file, **options)


def facts_of(given: Namespace, table: TableLike) -> dict[str, str]:
    """Say how the file was read, and which roles the options gave to its columns."""
    facts: dict[str, str] = {"file": given.file.name, **table.attrs["read"]}
    if "assumed encoding" in facts:
        facts["assumed encoding"] += "; if that is wrong, name the right one with --encoding"
    if given.weight:
        kind = "counts" if given.weight_type == "counts" else "sampling weights"
        facts["row weights"] = f"column {given.weight!r}, as {kind}"
    for group, names in given.group:
        facts[f"MFAmix group {group}"] = _listed(names)
    if given.drop:
        facts["dropped"] = _listed(given.drop)
    return facts


def account(facts: dict[str, str], result: Result) -> str:
    """List the facts, what each column was taken as, and what the preparation changed."""
    coding, extra = result.fit.coding, result.fit.supplement
    lines = facts | {
        "rows": f"{coding.tally.rows:,}",
        "numeric": _listed(coding.numeric),
        "categorical": _listed(coding.levels),
    }
    if extra:
        lines["supplementary"] = _listed(extra.coding.names)
    missing = coding.missing | (extra.coding.missing if extra else {})
    counts = [f"{count:,} in {name!r}" for name, count in missing.items()]
    more = ", ..." if len(counts) > MOST_LISTED else ""
    lines["missing values"] = (", ".join(counts[:MOST_LISTED]) or "none") + more
    width = max(map(len, lines)) + 2
    text = [_wrapped(term.ljust(width), fact, width) for term, fact in lines.items()]
    if changes := describe_changes(result.preparation.changes):
        text += ["\nChanges made before the fit:", *(_wrapped("  ", line, 4) for line in changes)]
    return "\n".join(text)


def _listed(names: Iterable[str]) -> str:
    return quoted(names, MOST_LISTED) or "none"


def _wrapped(start: str, text: str, indent: int) -> str:
    return fill(
        text,
        LINE_WIDTH,
        initial_indent=start,
        subsequent_indent=" " * indent,
        break_on_hyphens=False,
    )
