"""Printed forms: text for a terminal, HTML for a notebook."""

from html import escape

import pandas as pd

# A line of text, a table of figures, or a list of terms and their descriptions.
Section = str | pd.DataFrame | pd.Series

MOST_PRINTED_ROWS = 120
# Without these classes, a notebook typesets whatever stands between two dollar signs.
NO_MATH = "tex2jax_ignore mathjax_ignore"


class Printable:
    def sections(self) -> list[Section]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n\n".join(map(_as_text, self.sections()))

    def _repr_html_(self) -> str:
        return "\n".join(map(_as_html, self.sections()))


def _as_text(section: Section) -> str:
    if isinstance(section, pd.Series):
        width = max(map(len, section.index))
        return "\n".join(f"{term:<{width}}  {text}" for term, text in section.items())
    if isinstance(section, pd.DataFrame):
        return section.to_string(max_rows=MOST_PRINTED_ROWS)
    return section


def _as_html(section: Section) -> str:
    if isinstance(section, pd.Series):
        rows = "".join(
            f"<tr><td><code>{escape(str(term))}</code></td>"
            f'<td style="text-align:left">{escape(text)}</td></tr>'
            for term, text in section.items()
        )
        return f"<table>{rows}</table>"
    if isinstance(section, pd.DataFrame):
        return section.to_html(max_rows=MOST_PRINTED_ROWS, classes=NO_MATH)
    return f'<p class="{NO_MATH}" style="white-space:pre-line">{escape(section)}</p>'
