"""PCAmix by its definition, on a dense indicator matrix, and comparisons of results."""

import numpy as np
import pandas as pd

VARIABLE_SLOTS = ["eig", "sqload", "A", "V", "M", "filled"]


def assert_close(found, expected, tolerance=1e-9, what=""):
    """Compare shapes and values, and labels too where both sides have them."""
    assert np.shape(found) == np.shape(expected), what
    if hasattr(found, "axes") and hasattr(expected, "axes"):
        assert list(map(list, found.axes)) == list(map(list, expected.axes)), what
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance, err_msg=what)


def assert_same_axes(found, expected, tolerance=1e-10, slots=(*VARIABLE_SLOTS, "coef")):
    for name in slots:
        assert_close(found[name], expected[name], tolerance, name)


class Dense:
    """A table whose float columns are numeric and whose others hold text."""

    def __init__(self, table, weight_row=None, weight_col=None):
        weights = np.ones(len(table)) if weight_row is None else np.asarray(weight_row, float)
        self.shares = shares = weights / weights.sum()
        columns, owners = [], []
        for name, column in table.select_dtypes(float).items():
            present = column.notna().to_numpy()
            mean = np.average(column[present], weights=shares[present])
            columns.append(column.fillna(mean).to_numpy())
            owners.append(name)
        self.p1 = len(columns)
        for name, column in table.select_dtypes(exclude=float).items():
            indicators = pd.get_dummies(column.astype(object), dtype=float).to_numpy()
            for indicator in indicators.T[shares @ indicators > 0]:
                columns.append(indicator)
                owners.append(name)
        self.Y, self.owners = np.column_stack(columns), np.array(owners)
        self.g = shares @ self.Y
        self.s = np.sqrt(shares @ (self.Y - self.g) ** 2)
        self.s[self.p1 :] = np.sqrt(self.g[self.p1 :])
        self.Z = (self.Y - self.g) / self.s
        self.w = np.array([(weight_col or {}).get(name, 1.0) for name in owners])
        weighted = np.sqrt(shares)[:, None] * self.Z * np.sqrt(self.w)
        singular = np.linalg.svd(weighted, compute_uv=False)
        self.eigenvalues = singular[singular > 1e-6 * singular[0]] ** 2

    def loadings(self, scores):
        scores = np.asarray(scores)
        return self.Z.T @ (self.shares[:, None] * scores) / np.sqrt(self.shares @ scores**2)

    def sqload(self, scores):
        return (
            pd.DataFrame(self.loadings(scores) ** 2).groupby(self.owners, sort=False).sum().values
        )


def assert_principal(result, dense, tolerance=1e-8):
    """Check that the scores are the leading eigenvectors, whichever were chosen among ties."""
    assert_close(result.eig["Eigenvalue"], dense.eigenvalues, 1e-10)
    scores, values = result.scores.to_numpy(), dense.eigenvalues[: result.ndim]
    assert_close(scores.T @ (dense.shares[:, None] * scores), np.diag(values), 1e-10)
    vectors = np.sqrt(dense.w)[:, None] * dense.loadings(scores) / np.sqrt(values)
    assert_close(scores, dense.Z * np.sqrt(dense.w) @ vectors, tolerance)
    assert (vectors.sum(axis=0) > -tolerance).all()
    assert_tables(result, dense, tolerance)


def assert_tables(result, dense, tolerance=1e-8):
    """Check every table of a result, rotated or not, given its scores."""
    scores, p1 = result.scores.to_numpy(), dense.p1
    variances, A = dense.shares @ scores**2, dense.loadings(scores)
    parts, f = dense.w[:, None] * A**2, dense.g[p1:, None]
    distances = dense.Z**2 @ dense.w
    tables = {
        "A": (result.A, A),
        "Z": (result.Z, dense.Z),
        "variances": (result.eig.iloc[: result.ndim, 0], variances),
        "scores_stand": (result.scores_stand, scores / np.sqrt(variances)),
        "sqload": (result.sqload, dense.sqload(scores)),
        "coef": (np.column_stack([np.ones(len(scores)), dense.Y]) @ result.coef.values, scores),
        "ind.contrib": (result.ind.contrib, dense.shares[:, None] * scores**2),
        "ind.cos2": (result.ind.cos2.fillna(0) * distances[:, None], scores**2),
    }
    if p1:
        tables["quanti.coord"] = result.quanti.coord, A[:p1]
        tables["quanti.cos2"] = result.quanti.cos2, A[:p1] ** 2
        tables["quanti.contrib"] = result.quanti.contrib, parts[:p1]
    if len(f):
        tables["levels.coord"] = result.levels.coord, A[p1:] / np.sqrt(f)
        tables["levels.cos2"] = result.levels.cos2, A[p1:] ** 2 / (1 - f)
        tables["levels.contrib"] = result.levels.contrib, parts[p1:]
        tables["quali.contrib"] = result.quali.contrib.sum(), parts[p1:].sum(axis=0)
    for name, (found, expected) in tables.items():
        assert_close(found, expected, tolerance, name)


def assert_grouped(result, table, groups, weight_row=None):
    """Check an MFAmix against dense analyses of each group and of the reweighted whole."""
    alone = {group: Dense(table[names], weight_row) for group, names in groups.items()}
    first = {group: dense.eigenvalues[0] for group, dense in alone.items()}
    weights = {name: 1 / first[group] for group, names in groups.items() for name in names}
    whole = Dense(table[list(weights)], weight_row, weights)
    assert_principal(result, whole)
    scores, shares = result.scores.to_numpy(), whole.shares
    variances, spread = shares @ scores**2, 0
    for group, dense in alone.items():
        separate = result.separate_analyses[group]
        assert_principal(separate, dense)
        assert_close(result.eig_separate[group].dropna(), dense.eigenvalues[: separate.ndim])
        partial = len(groups) * dense.Z @ dense.loadings(scores) / np.sqrt(variances) / first[group]
        assert_close(result.ind_partial[group], partial, 1e-8)
        spread += shares @ partial**2
        correlations = separate.scores_stand.values.T * shares @ (scores / np.sqrt(variances))
        assert_close(result.partial_axes[group], correlations, 1e-8)
        assert_close(result.groups.contrib.loc[group], dense.sqload(scores).sum(0) / first[group])
        for other, second in alone.items():
            link = ((dense.Z.T * shares @ second.Z) ** 2).sum() / first[group] / first[other]
            assert_close(result.groups.Lg.loc[group, other], link)
    assert_close(result.inertia_ratio, len(groups) * variances / spread)
