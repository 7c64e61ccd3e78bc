"""The results of `cormix` and `linfit`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcamixdata.results.printing import Printable, Section

LEVEL = 0.05


@dataclass(frozen=True, repr=False, eq=False)
class Correlations(Printable):
    """The result of `cormix`."""

    matrix: pd.DataFrame
    """r between two numbers, η between a number and a category, Cramér's V between two."""
    n: int
    """The number of rows used: the complete ones, or all if pairs are taken on their own rows."""
    n_dropped: int
    """The number of rows that were left out for their missing values."""
    method: str
    """What was done to the numbers: "pearson" (nothing), "spearman" or "yeojohnson"."""
    use: str
    """Which rows each pair was measured on: "complete" or "pairwise"."""

    @property
    def basis(self) -> str:
        """The method and the rows, in a few words."""
        if self.use == "pairwise":
            return f"{self.method}, each pair on its own among {self.n:,} rows"
        return f"{self.method}, {self.n:,} complete rows of {self.n + self.n_dropped:,}"

    def sections(self) -> list[Section]:
        return [f"cormix: {self.basis}", self.matrix.round(2)]


@dataclass(frozen=True, repr=False, eq=False)
class Line(Printable):
    """The result of `linfit`."""

    data: pd.DataFrame
    """The complete pairs x and y, with y transformed if that was asked for."""
    slope: float
    """The change in y for one unit of x."""
    intercept: float
    """The line's value at x = 0."""
    r2: float
    """R², the share of y's variance that the line explains."""
    sigma: float
    """The residual standard error."""
    residuals: pd.Series
    """y minus the line."""
    p_f: float
    """The p-value of the F test that the slope is zero."""
    p_shapiro: float
    """The p-value of the Shapiro-Wilk test of normal residuals, on at most 5,000 of them."""
    p_breusch_pagan: float
    """The p-value of the studentized Breusch-Pagan test that their variance is constant."""
    lambda_: float | None
    """The Yeo-Johnson λ applied to y, or None."""

    @property
    def n(self) -> int:
        """The number of complete pairs."""
        return len(self.data)

    def sections(self) -> list[Section]:
        x, y = self.data.columns
        sign = "-" if self.slope < 0 else "+"
        heading = (
            f"{y} = {self.intercept:.6g} {sign} {abs(self.slope):.6g} * {x}\n"
            f"{self.n:,} rows; R² {self.r2:.4f}; residual standard error {self.sigma:.6g}"
        )
        tests = [
            ("F", "the slope is not zero", self.p_f, self.p_f < LEVEL),
            ("Shapiro-Wilk", "normal residuals", self.p_shapiro, self.p_shapiro >= LEVEL),
            (
                "Breusch-Pagan",
                "constant variance",
                self.p_breusch_pagan,
                self.p_breusch_pagan >= LEVEL,
            ),
        ]
        rows = {
            test: [claim, f"{p:.3g}", "-" if np.isnan(p) else "yes" if passed else "no"]
            for test, claim, p, passed in tests
        }
        return [heading, pd.DataFrame(rows, ["checks", "p-value", "passed at 5 %"]).T]
