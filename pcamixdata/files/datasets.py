"""The bundled Gironde tables."""

from pathlib import Path

import pandas as pd

from pcamixdata.results.slots import Slots, slot


def gironde_path(theme: str) -> Path:
    """Find a table inside the installed package, or else in a checkout."""
    here = Path(__file__).parent
    folder = here / "data" if (here / "data").is_dir() else here.parents[1] / "data"
    return folder / "gironde" / f"{theme}.csv"


def _read(theme: str) -> pd.DataFrame:
    table = pd.read_csv(gironde_path(theme), index_col=0)
    categorical = [name for name in table if theme == "services" or table[name].dtype.kind != "f"]
    as_text = table.astype(dict.fromkeys(categorical, str))
    return as_text.astype(dict.fromkeys(categorical, "category")).rename_axis(None)


class Gironde(Slots):
    """Four tables on the 542 towns of Gironde, from INSEE (2009 census) and IGN."""

    @slot
    def employment(self) -> pd.DataFrame:
        """9 numeric variables on occupations and income. Two incomes are missing."""
        return _read("employment")

    @slot
    def housing(self) -> pd.DataFrame:
        """3 numeric and 2 categorical variables on homes."""
        return _read("housing")

    @slot
    def services(self) -> pd.DataFrame:
        """9 categorical variables on shops and health services."""
        return _read("services")

    @slot
    def environment(self) -> pd.DataFrame:
        """4 numeric variables on land cover."""
        return _read("environment")


def load_gironde() -> Gironde:
    """Load the example data of the R package. Its factors have the category dtype.

    Examples
    --------
    >>> from pcamixdata import load_gironde
    >>> load_gironde().housing.shape
    (542, 5)
    """
    return Gironde()
