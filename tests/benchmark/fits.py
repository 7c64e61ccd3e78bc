"""The fit, beside the alternatives. Each job returns its first five eigenvalues."""

from functools import partial

import numpy as np
import pandas as pd
import prince
import saiph
from measuring import best_times, duration, header, row, traced
from shapes import SHAPES
from sklearn.decomposition import PCA

from pcamixdata import PCAmix


def ours(table):
    result = PCAmix(table)
    result.ind.coord, result.sqload  # noqa: B018 (reading a slot builds it)
    return result.fit.axes.variances


def with_all_eigenvalues(table):
    result = PCAmix(table)
    return result.ind.coord, result.sqload, result.eig


def bare_products(values):
    """The two products that a dense method needs, on a table that is already coded."""
    tall = values if len(values) > values.shape[1] else values.T
    return tall.T @ tall, values @ np.ones((values.shape[1], 5))


def coded(table):
    """get_dummies and scaling, done in place in numpy, which is faster than pandas or sklearn."""
    numbers, others = (
        table.select_dtypes("number").to_numpy(),
        table.select_dtypes(exclude="number"),
    )
    dummies = pd.get_dummies(others).to_numpy() if others.shape[1] else numbers[:, :0]
    values = np.hstack([numbers - numbers.mean(axis=0), dummies])
    values /= np.concatenate([numbers.std(axis=0), np.sqrt(dummies.mean(axis=0))])
    return values


def recipe(table, solver="auto"):
    pca = PCA(5, svd_solver=solver, random_state=0)
    pca.fit_transform(coded(table))
    return pca.explained_variance_ * (len(table) - 1) / len(table)


def prince_model(table):
    numbers = table.select_dtypes("number").shape[1]
    method = {0: prince.MCA, table.shape[1]: prince.PCA}.get(numbers, prince.FAMD)
    return method(n_components=5, random_state=0).fit(table)


def with_prince(table):
    model = prince_model(table)
    model.transform(table)
    return model.eigenvalues_ * (table.shape[1] if isinstance(model, prince.MCA) else 1)


def with_saiph(table):
    n, is_mca = len(table), table.select_dtypes("number").empty
    model = saiph.fit_transform(table, nf=5, seed=0)[1]
    return model.explained_var * (n - 1) * n * (table.shape[1] if is_mca else 1)


def exact(table):
    values = coded(table)
    values -= values.mean(axis=0)
    product = values.T @ values if len(values) > values.shape[1] else values @ values.T
    return np.linalg.eigvalsh(product / len(table))[::-1][:5]


def run(folder):
    costs = []
    header("shape", "pcamixdata", "recipe", "prince", "saiph", "with all of `eig`", "bare products")
    for name, shape in SHAPES.items():
        table = shape.table()
        methods = [ours, partial(recipe, solver=shape.solver), with_prince, with_saiph]
        jobs = [partial(method, table) for method in methods]
        own, *others = best_times(
            *jobs, partial(with_all_eigenvalues, table), partial(bare_products, coded(table))
        )
        row(name, duration(own), *(f"{other / own:.1f} x" for other in others))
        truth = exact(table)
        cells = [
            f"{peak:,.0f} MB, {np.abs(values / truth - 1).max():.0e}"
            for values, peak in map(traced, jobs)
        ]
        costs.append([name, f"{table.memory_usage(deep=True).sum() / 1e6:,.0f} MB", *cells])
    header("shape", "table", "pcamixdata", "recipe", "prince", "saiph")
    for cells in costs:
        row(*cells)
