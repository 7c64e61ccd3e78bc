"""Synthetic tables with a few latent factors."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Shape:
    rows: int
    numbers: int
    levels: list[int]
    dtype: str = "category"
    solver: str = "auto"

    def longer(self, factor):
        return replace(self, rows=int(self.rows * factor))

    def table(self, seed=0, missing=0.0):
        random = np.random.default_rng(seed)
        latent = random.normal(size=(self.rows, 3))

        def signal():
            return latent @ random.normal(size=3) + 2 * random.normal(size=self.rows)

        def with_gaps(values, gap):
            return np.where(random.random(self.rows) < missing, gap, values) if missing else values

        columns = {f"x{at}": with_gaps(signal(), np.nan) for at in range(self.numbers)}
        for at, count in enumerate(self.levels):
            codes = with_gaps(signal().argsort().argsort() * count // self.rows, -1)
            names = [f"level {code}" for code in range(count)]
            columns[f"c{at}"] = pd.Series(pd.Categorical.from_codes(codes, names)).astype(
                self.dtype
            )
        return pd.DataFrame(columns)


SHAPES = {
    "small": Shape(542, 16, [3] * 11),
    "tall": Shape(500_000, 20, [8] * 10),
    "tall, as text": Shape(500_000, 20, [8] * 10, dtype="str"),
    "survey": Shape(100_000, 2, [5] * 40),
    "many levels": Shape(50_000, 10, [20, 200, 1000]),
    "wide": Shape(200, 20_000, [3] * 5),
    "square": Shape(5_000, 1_500, [5] * 20, solver="covariance_eigh"),
    "numbers only": Shape(200_000, 60, []),
    "categories only": Shape(30_000, 0, [2, 3, 4, 7, 12, 30] * 4),
}
