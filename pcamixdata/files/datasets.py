"""The example tables of R's PCAmixdata. Each one's credit is beside it, under data/."""

from pathlib import Path

import pandas as pd

from pcamixdata.results.slots import Slots, slot


def _data_folder() -> Path:
    """Find the tables inside the installed package, or else in a checkout."""
    here = Path(__file__).parent
    return here / "data" if (here / "data").is_dir() else here.parents[1] / "data"


def gironde_path(theme: str) -> Path:
    return _data_folder() / "gironde" / f"{theme}.csv"


def _read_theme(theme: str) -> pd.DataFrame:
    table = pd.read_csv(gironde_path(theme), index_col=0)
    categorical = [name for name in table if theme == "services" or table[name].dtype.kind != "f"]
    as_text = table.astype(dict.fromkeys(categorical, str))
    return as_text.astype(dict.fromkeys(categorical, "category")).rename_axis(None)


def _read(name: str, factors: dict[str, pd.CategoricalDtype]) -> pd.DataFrame:
    return pd.read_csv(_data_folder() / name / f"{name}.csv", index_col=0, dtype=factors)


def _codes(first: int, last: int, ordered: bool = False) -> pd.CategoricalDtype:
    """A factor whose levels are numbers. They are text, as all of R's levels are."""
    return pd.CategoricalDtype([str(code) for code in range(first, last + 1)], ordered)


class Gironde(Slots):
    """Four tables on the 542 towns of Gironde, from INSEE (2009 census) and IGN."""

    @slot
    def employment(self) -> pd.DataFrame:
        """9 numeric variables on occupations and income. Two incomes are missing."""
        return _read_theme("employment")

    @slot
    def housing(self) -> pd.DataFrame:
        """3 numeric and 2 categorical variables on homes."""
        return _read_theme("housing")

    @slot
    def services(self) -> pd.DataFrame:
        """9 categorical variables on shops and health services."""
        return _read_theme("services")

    @slot
    def environment(self) -> pd.DataFrame:
        """4 numeric variables on land cover."""
        return _read_theme("environment")


def load_gironde() -> Gironde:
    """Load the example data of the R package. Its factors have the category dtype.

    Examples
    --------
    >>> from pcamixdata import load_gironde
    >>> load_gironde().housing.shape
    (542, 5)
    """
    return Gironde()


def load_decathlon() -> pd.DataFrame:
    """Load 41 decathlons of 2004: ten events, `Rank`, `Points` and the factor `Competition`.

    Examples
    --------
    >>> from pcamixdata import load_decathlon
    >>> load_decathlon().loc["Sebrle", ["100m", "Points", "Competition"]]
    100m              10.85
    Points             8893
    Competition    OlympicG
    Name: Sebrle, dtype: object
    """
    return _read("decathlon", {"Competition": pd.CategoricalDtype(["Decastar", "OlympicG"])})


def load_wine() -> pd.DataFrame:
    """Load 21 wines of the Loire: the factors `Label` and `Soil`, then 29 sensory ratings.

    Examples
    --------
    >>> from pcamixdata import load_wine
    >>> load_wine()["Label"].cat.categories.tolist()
    ['Saumur', 'Bourgueuil', 'Chinon']
    """
    labels = pd.CategoricalDtype(["Saumur", "Bourgueuil", "Chinon"])
    soils = pd.CategoricalDtype(["Reference", "Env1", "Env2", "Env4"])
    return _read("wine", {"Label": labels, "Soil": soils})


def load_flower() -> pd.DataFrame:
    """Load 18 garden flowers: six factors, of which `V5` and `V6` are ordered, and two numbers.

    Examples
    --------
    >>> from pcamixdata import load_flower
    >>> load_flower().head(2)
      V1 V2 V3 V4 V5  V6     V7    V8
    1  0  1  1  4  3  15   25.0  15.0
    2  1  0  0  2  1   3  150.0  50.0
    """
    factors = dict.fromkeys(["V1", "V2", "V3"], _codes(0, 1)) | {"V4": _codes(1, 5)}
    rankings = {"V5": _codes(1, 3, ordered=True), "V6": _codes(1, 18, ordered=True)}
    return _read("flower", factors | rankings)


def load_vnf() -> pd.DataFrame:
    """Load a survey of 1,232 boaters: 14 factors, with missing answers.

    Examples
    --------
    >>> from pcamixdata import load_vnf
    >>> int(load_vnf().isna().sum().sum())
    1564
    """
    two_levels = ["Q8.1", "Q8.2", "Q8.3", "Q9Nav.3", "Q29.2", "Q30.1", "Q30.2"]
    three_levels = ["Q7.1", "Q7.2", "Q7.4", "Q29.3", "Q30.3", "Q40.1", "Q40.3"]
    factors = dict.fromkeys(two_levels, _codes(1, 2)) | dict.fromkeys(three_levels, _codes(1, 3))
    return _read("vnf", factors)
