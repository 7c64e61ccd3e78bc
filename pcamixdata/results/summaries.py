"""The summary of an analysis."""

from dataclasses import dataclass

from pcamixdata.results.analysis import Result, check_result
from pcamixdata.results.grouped import MFAmixResult
from pcamixdata.results.printing import Printable, Section


@dataclass(frozen=True, repr=False)
class Summary(Printable):
    """Text in a terminal, tables in a notebook."""

    _result: Result

    def _sections(self) -> list[Section]:
        result = self._result
        tables = {
            "Squared loadings (r² for numbers, η² for categories)": result.sqload,
            "Squared loadings of the supplementary variables": result.sqload_sup,
        }
        if isinstance(result, MFAmixResult):
            tables["Contributions of the groups (%)"] = result.groups.contrib_pct
            tables["RV coefficients between the groups"] = result.groups.RV
        sections = result._heading()
        for title, table in tables.items():
            if table is not None:
                sections += [f"{title}:", table.round(2)]
        return sections


def summary(obj: Result) -> Summary:
    """Summarize an analysis: the data, the eigenvalues and the squared loadings.

    Parameters
    ----------
    obj
        A result of `PCAmix`, `PCArot` or `MFAmix`.

    Returns
    -------
    Summary
        It shows itself in a notebook or at the prompt. In a script, `print` it.
    """
    return Summary(check_result(obj))
