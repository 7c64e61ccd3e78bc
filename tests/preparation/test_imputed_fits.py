"""A fit of an imputed table is that of its fractional indicators, checked by dense algebra."""

import numpy as np
import pandas as pd
import pytest
from dense import assert_close
from incomplete import planted

import pcamixdata as pm
from pcamixdata.core.coded import CodedMatrix

SHAPES = {
    "mixed": (150, 4, [2, 3, 3, 5]),
    "categories": (200, 0, [3] * 6),
    "two blocks of rows": (70_000, 2, [2, 3, 3]),
    "wide": (25, 40, [3] * 10),
    "over 1,000 levels": (1500, 3, [3, 550, 4, 550]),
}


class Disjunctive:
    """The coding of some variables' columns of `tab_disj`."""

    def __init__(self, tab_disj, weights, names):
        names = sorted(names, key=lambda name: name not in tab_disj)  # the numbers first
        owners = tab_disj.columns.str.partition("=").get_level_values(0)
        places = np.concatenate([np.flatnonzero(owners == name) for name in names])
        self.Y, self.owners = tab_disj.to_numpy()[:, places], owners[places]
        self.is_level = ~self.owners.isin(tab_disj.columns)
        self.shares = np.ones(len(self.Y)) if weights is None else weights
        self.shares = self.shares / self.shares.sum()
        self.g = self.shares @ self.Y
        self.s = np.sqrt(np.where(self.is_level, self.g, self.shares @ (self.Y - self.g) ** 2))
        self.Z = (self.Y - self.g) / self.s

    def against(self, columns):
        return self.Z.T * self.shares @ np.asarray(columns)

    def eigenvalues(self, w=1.0):
        weighted = np.sqrt(self.shares)[:, None] * self.Z * np.sqrt(w)
        values = np.linalg.eigvalsh(weighted.T @ weighted)[::-1]
        return values[values > 1e-10]

    def per_variable(self, rows):
        return pd.DataFrame(rows).groupby(self.owners, sort=False).sum().to_numpy()


class Case:
    def __init__(self, shape, weighted):
        rng = np.random.default_rng(1)
        self.table = planted(rng, *SHAPES[shape])
        self.weights = None
        if weighted:  # some are zero, and so some rare levels have no weight at all
            self.weights = rng.lognormal(0, 0.5, len(self.table)) * (
                rng.random(len(self.table)) > 0.1
            )
        self.filled = pm.imputeFAMD(self.table, weight_row=self.weights)
        self.res = pm.PCAmix(self.filled, ndim=4)
        self.dense = self.coded(self.table)

    def coded(self, names):
        return Disjunctive(self.filled.tab_disj, self.weights, list(names))


@pytest.fixture(
    scope="module",
    params=[(shape, weighted) for shape in SHAPES for weighted in (False, True)],
    ids=str,
)
def case(request):
    return Case(*request.param)


def assert_slots(res, dense, w=1.0):
    """Check every table of a result, rotated or not, given its scores."""
    F, w, is_level = res.scores.to_numpy(), w * np.ones(len(dense.g)), dense.is_level
    variances = dense.shares @ F**2
    A = dense.against(F / np.sqrt(variances))
    parts, cos2 = w[:, None] * A**2, A**2 / (dense.shares @ dense.Z**2)[:, None]
    tables = {
        "explained": (res.explained["Variance"], variances),
        "Proportion": (
            res.explained["Proportion"],
            100 * variances / (dense.shares @ dense.Z**2 @ w),
        ),
        "A": (res.A, A),
        "Z": (res.Z, dense.Z),
        "W": (res.W, dense.Z * np.where(is_level, dense.s, 1)),
        "rec.Y": (res.rec.Y, dense.Y),
        "M": (res.M, w / np.where(is_level, dense.g, 1)),
        "sqload": (res.sqload, dense.per_variable(A**2)),
        "coef": (res.coef.to_numpy()[0] + dense.Y @ res.coef.to_numpy()[1:], F),
        "ind.contrib": (res.ind.contrib, dense.shares[:, None] * F**2),
        "ind.cos2": (res.ind.cos2.fillna(0) * (dense.Z**2 @ w)[:, None], F**2),
        "levels.coord": (res.levels.coord, (A / dense.s[:, None])[is_level]),
        "levels.cos2": (res.levels.cos2, cos2[is_level]),
        "levels.contrib": (res.levels.contrib, parts[is_level]),
        "quali.contrib": (res.quali.contrib.sum(), parts[is_level].sum(axis=0)),
        "nonresponse": (res.nonresponse, np.zeros(res.ndim)),
    }
    if not is_level.all():
        tables["quanti.coord"] = res.quanti.coord, A[~is_level]
        tables["quanti.cos2"] = res.quanti.cos2, cos2[~is_level]
    for name, (found, expected) in tables.items():
        assert_close(found, expected, 1e-8, name)


def assert_leading_axes(res, dense, w=1.0):
    F, values = res.scores.to_numpy(), dense.eigenvalues(w)
    assert_close(res.eig["Eigenvalue"], values)
    assert_close(F.T * dense.shares @ F, np.diag(values[: res.ndim]))
    assert_close(dense.Z * w @ dense.against(F), F * values[: res.ndim], 1e-8)


def test_principal_axes(case):
    assert_leading_axes(case.res, case.dense)
    assert_slots(case.res, case.dense)


def test_rotation(case):
    rotated = pm.PCArot(case.res, 3)
    assert_close(rotated.scores_stand, case.res.scores_stand.to_numpy()[:, :3] @ rotated.T.values)
    assert_slots(rotated, case.dense)
    assert_close(pm.predict(rotated, case.table, unknown="ignore"), rotated.scores)


def test_the_missing_values_are_still_known(case):
    res, is_missing = case.res, case.table.isna()
    if case.weights is None:
        assert res.data.isna().equals(is_missing)
        assert res.filled.to_dict() == is_missing.sum().to_dict()
    for name in is_missing.columns[is_missing.any()][:3]:
        shares = case.dense.shares * is_missing[name].to_numpy()
        assert_close(res.missing_coord.loc[name], shares @ res.scores_stand / shares.sum())
        assert res.variables.at[name, "missing_share"] == pytest.approx(shares.sum())


def test_groups(case):
    names = list(case.table)
    groups = {"odd": names[1::2], "even": names[::2]}
    res, whole = pm.MFAmix(case.filled, groups, ndim=3), case.coded(names[1::2] + names[::2])
    alone = {group: case.coded(own) for group, own in groups.items()}
    first = {group: dense.eigenvalues()[0] for group, dense in alone.items()}
    w = np.where(whole.owners.isin(groups["odd"]), 1 / first["odd"], 1 / first["even"])
    assert_leading_axes(res, whole, w)
    assert_slots(res, whole, w)
    assert_close(pm.predict(res, case.table, unknown="ignore"), res.scores)
    U, variances, spread = res.scores_stand, res.explained["Variance"].to_numpy(), 0
    for group, dense in alone.items():
        separate = res.separate_analyses[group]
        assert_leading_axes(separate, dense)
        partial = 2 * dense.Z @ dense.against(U) / np.sqrt(variances) / first[group]
        assert_close(res.ind_partial[group], partial, 1e-8)
        spread += dense.shares @ partial**2
        assert_close(
            res.partial_axes[group], separate.scores_stand.values.T * dense.shares @ U.values
        )
        for other, second in alone.items():
            link = (dense.against(second.Z) ** 2).sum() / first[group] / first[other]
            assert_close(res.groups.Lg.at[group, other], link)
    assert_close(res.inertia_ratio, 2 * variances / spread)


def test_imputed_supplementary_variables(case):
    extra = planted(np.random.default_rng(2), len(case.table), 2, [3, 4]).add_prefix("s")
    filled = pm.imputeFAMD(extra, 1, weight_row=case.weights)
    res, dense = (
        pm.supvar(case.res, filled),
        Disjunctive(filled.tab_disj, case.weights, list(extra)),
    )
    A = dense.against(res.scores_stand)
    assert_close(res.quanti_sup.coord, A[:2])
    assert_close(res.levels_sup.coord, (A / dense.s[:, None])[2:])
    assert_close(res.sqload_sup, dense.per_variable(A**2))
    plain = pm.supvar(case.res, extra)
    assert_close(
        plain.sqload_sup[:2],
        plain.rec_sup.Z.iloc[:, :2].T.mul(dense.shares).dot(res.scores_stand) ** 2,
    )


def test_dimdesc_uses_the_answers_that_were_given(case):
    found = pm.dimdesc(case.res, 1, proba=1).query("statistic != 'v_test'").set_index("variable")
    for name in case.table.columns[[0, -2]]:
        is_present = case.table[name].notna().to_numpy()
        columns = pd.get_dummies(case.table[name][is_present].to_frame()).assign(constant=1)
        roots = np.sqrt(case.dense.shares[is_present])
        X, y = (
            columns.to_numpy(float) * roots[:, None],
            case.res.scores["dim 1"][is_present] * roots,
        )
        misfits = [
            np.square(y - own @ np.linalg.lstsq(own, y, None)[0]).sum() for own in (X, X[:, -1:])
        ]
        value = found.at[name, "value"] ** (2 if found.at[name, "statistic"] == "r" else 1)
        assert value == pytest.approx(1 - misfits[0] / misfits[1])


def test_predict_agrees_with_the_fit_row_by_row(case):
    assert_close(pm.predict(case.res, case.table, unknown="ignore"), case.res.scores, 1e-12)
    for at in np.flatnonzero(case.table.isna().any(axis=1))[:3]:
        row = case.table.iloc[[at], ::-1].astype(object)
        assert_close(pm.predict(case.res, row, unknown="ignore"), case.res.scores.iloc[[at]], 1e-12)


def test_refit_on_resampled_rows(case):
    rows = np.append(np.arange(len(case.table)), np.arange(0, len(case.table), 3))[::-1]
    fit = case.res.fit.refit(case.res.fit.table.take(rows))
    dense = Disjunctive(case.filled.tab_disj.iloc[rows], case.dense.shares[rows], list(case.table))
    assert_close(fit.axes.variances, dense.eigenvalues()[:4])
    U = CodedMatrix(fit.table, fit.coding).times(fit.axes.standardizing)
    assert_close(fit.axes.loadings, dense.against(U), 1e-8)


@pytest.fixture(scope="module")
def mixed():
    return Case("mixed", weighted=True)


def test_all_axes_reconstruct_the_completed_table(mixed):
    found, expected = pm.reconstruct(pm.PCAmix(mixed.filled, ndim=99)), mixed.filled.completeObs
    assert_close(found.iloc[:, :4], expected.iloc[:, :4])
    assert (found.iloc[:, 4:].astype(str) == expected.iloc[:, 4:].astype(str)).all().all()


def test_parallel_analysis_finds_the_planted_axes(rng):
    filled = pm.imputeFAMD(planted(rng, 400, 8, [2, 2, 2], missing=0.3), 4)
    assert pm.parallel_analysis(pm.PCAmix(filled)).axes == [1, 2]


@pytest.mark.parametrize("method", ["kmeans", "HCPC"])
def test_clusters_of_rows_are_predicted_back(mixed, method):
    clusters = getattr(pm, method)(mixed.res, 3)
    assert pm.predict(clusters, mixed.table).tolist() == clusters.cluster.tolist()


def test_a_saved_model_imputes(mixed, tmp_path):
    pm.save_model(mixed.res, tmp_path / "model.json")
    assert_close(pm.predict(pm.load_model(tmp_path / "model.json"), mixed.table), mixed.res.scores)


def test_a_fit_with_other_weights_agrees_with_predict(rng):
    table = planted(rng, 100, 3, [3, 12])
    has_level = (table.c4 == "L0005").to_numpy()
    for first, second in [(None, ~has_level), (~has_level, np.ones(100))]:
        res = pm.PCAmix(pm.imputeFAMD(table, weight_row=first), weight_row=second)
        assert_close(pm.predict(res, table, unknown="ignore"), res.scores)


def test_corrected_percentages_allow_for_the_imputed_cells(rng):
    table = planted(rng, 2000, 0, [3] * 8, missing=0.25)
    filled = pm.imputeFAMD(table)
    res, dense = pm.PCAmix(filled), Disjunctive(filled.tab_disj, None, list(table))
    squares = dense.per_variable(dense.per_variable(dense.against(dense.Z) ** 2).T)
    excess = dense.eigenvalues()[:2] - 1
    expected = 100 * excess**2 / (squares.sum() - squares.trace()) * 8 / 7
    assert_close(res.eig_corrected["Greenacre"][:2], expected, 0.02)
