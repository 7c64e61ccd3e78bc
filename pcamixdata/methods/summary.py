"""The summary of an analysis."""

from dataclasses import dataclass

from pcamixdata.results.printing import Printable, Section
from pcamixdata.results.slots import Model, check_model


@dataclass(frozen=True, repr=False)
class Summary(Printable):
    """Text in a terminal, tables in a notebook."""

    _model: Model

    def sections(self) -> list[Section]:
        return self._model.summary_sections()


def summary(obj: Model) -> Summary:
    """Summarize an analysis: the data, the eigenvalues and the squared loadings.

    Parameters
    ----------
    obj
        A result of `PCAmix`, `PCArot` or `MFAmix`, or clusters of rows or of variables.

    Returns
    -------
    Summary
        It shows itself in a notebook or at the prompt. In a script, `print` it.

    Examples
    --------
    >>> from pcamixdata import PCAmix, load_gironde, summary
    >>> print(summary(PCAmix(load_gironde().housing, ndim=2)))  # doctest: +ELLIPSIS
    PCAmix: principal component analysis of mixed data
    542 rows; variables: 3 numeric, 2 categorical
    ...
    council      0.61   0.02
    """
    return Summary(check_model(obj))
