"""Simulated tables with missing values, and their imputation by its definition."""

import numpy as np
import pandas as pd


def planted(rng, rows, numbers, level_counts, axes=2, missing=0.1):
    """Variables that share some normal factors. The categories are cut at their quantiles."""
    factors, columns = rng.normal(size=(rows, axes)), {}
    for at, count in enumerate([0] * numbers + list(level_counts)):
        values = factors @ rng.normal(size=axes) + rng.normal(size=rows)
        is_missing = rng.random(rows) < missing
        if count:
            codes = np.searchsorted(np.quantile(values, np.arange(1, count) / count), values)
            levels = [f"L{code:04}" for code in range(count)]
            columns[f"c{at}"] = pd.Categorical.from_codes(np.where(is_missing, -1, codes), levels)
        else:
            columns[f"x{at}"] = np.where(is_missing, np.nan, values)
    return pd.DataFrame(columns)


def one_round(table, tab_disj, ncp, weights=None, ridge=1):
    """Code the filled table, and return Z and Z V D V' in its missing cells, by dense algebra."""
    Y, (n, p) = tab_disj.to_numpy(), table.shape
    owners = np.array([label.partition("=")[0] for label in tab_disj])
    shares = np.ones(n) / n if weights is None else weights / weights.sum()
    g = shares @ Y
    Z = (Y - g) / np.sqrt(shares @ (Y - g) ** 2)
    categorical = table.select_dtypes(exclude="number").columns
    for own in (owners == name for name in categorical):
        block = (Y[:, own] - g[own]) / np.sqrt(g[own])
        Z[:, own] = block / np.linalg.norm(np.sqrt(shares)[:, None] * block, 2)
    _, singular, Vt = np.linalg.svd(np.sqrt(shares)[:, None] * Z, full_matrices=False)
    n, q = np.count_nonzero(shares), len(g) - len(categorical)
    values, k = singular**2, min(ncp, p - 1, n - 2)
    noise = n * q / min(q, n - 1) * values[k:].sum() / ((n - 1 - k) * (q - k))
    D = 1 - min(ridge * noise, values[k]) / values[:k]
    is_missing = table.isna()[owners].to_numpy()
    return Z[is_missing], (Z @ Vt[:k].T * D @ Vt[:k])[is_missing]
