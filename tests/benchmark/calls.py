"""Every other call, on a small and a long table, beside its nearest alternative."""

import compileall
import io
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from fits import prince_model
from measuring import best_times, duration, header, row
from shapes import SHAPES
from sklearn.cluster import KMeans
from sklearn.preprocessing import PowerTransformer

import pcamixdata as pm
from pcamixdata.clustering.lloyd import RESTARTS
from pcamixdata.sklearn import PCAmixTransformer


def saved(ax):
    ax.figure.savefig(io.BytesIO())
    plt.close("all")


def bare_scatter(scores):
    ax = plt.subplots()[1]
    ax.scatter(scores.iloc[:, 0], scores.iloc[:, 1])
    saved(ax)


def python(*arguments):
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)


def jobs(table, folder):
    """Map each call's name to its job, and to the name and job of what it is compared with."""
    res, rival, one = pm.PCAmix(table, ndim=20), prince_model(table), table[:1]
    five, numbers = pm.PCAmix(table), table.select_dtypes("number")
    groups = np.arange(table.shape[1]) % 4
    mfa, clusters = pm.MFAmix(table, groups), pm.kmeans(five, 4, ndim=5)
    file, model = str(folder / "table.csv"), str(folder / "model.json")
    table.to_csv(file, index=False, float_format="%.6g")
    pm.save_model(five, model)
    fit = "`PCAmix`", lambda: pm.PCAmix(table)
    scatter = "a bare `scatter`", lambda: bare_scatter(five.scores)
    sklearn_kmeans = KMeans(4, n_init=RESTARTS, random_state=0)

    def slot(result, read):
        return lambda: read(type(result)(**{k: vars(result)[k] for k in result.__match_args__}))

    def plot(x, choice="ind", **options):
        return lambda: saved(pm.plot(x, choice=choice, **options))

    return {
        "`predict`, one row": (
            lambda: pm.predict(five, one),
            "prince",
            lambda: rival.transform(one),
        ),
        "`predict`": (lambda: pm.predict(five, table), "prince", lambda: rival.transform(table)),
        "`MFAmix`": (lambda: pm.MFAmix(table, groups), *fit),
        "`PCAmixTransformer.fit`": (lambda: PCAmixTransformer().fit(table), *fit),
        "`PCArot`, 20 axes": (lambda: pm.PCArot(res, 20).sqload,),
        "`supvar`": (lambda: pm.supvar(five, table).sqload_sup, *fit),
        "`ind.coord`": (slot(five, lambda r: r.ind.coord),),
        "`ind.contrib_pct`": (slot(five, lambda r: r.ind.contrib_pct),),
        "`ind.cos2`": (slot(five, lambda r: r.ind.cos2),),
        "`ind_partial`": (slot(mfa, lambda r: r.ind_partial),),
        "`recod(...).Z`": (lambda: pm.recod(table).Z,),
        "`dimdesc`": (lambda: pm.dimdesc(five), *fit),
        "`cormix`": (lambda: pm.cormix(table), *fit),
        "`kmeans`": (
            lambda: pm.kmeans(five, 4, ndim=5),
            "`KMeans`",
            lambda: sklearn_kmeans.fit(five.scores),
        ),
        "`yeojohnson`": (
            lambda: pm.yeojohnson(numbers),
            "`PowerTransformer`",
            lambda: PowerTransformer(standardize=False).fit_transform(numbers),
        ),
        "`select_ndim`, parallel": (lambda: pm.select_ndim(five, "parallel"),),
        "`reconstruct`": (lambda: pm.reconstruct(five),),
        "`linfit`": (lambda: pm.linfit(table["x0"], table["x1"]),),
        "`plot`, ind": (plot(five), *scatter),
        "`plot`, ind by category": (plot(five, coloring_ind="c0"), *scatter),
        "`plot`, ind by number": (plot(five, coloring_ind="x0"), *scatter),
        "`plot`, biplot": (plot(five, "biplot"), *scatter),
        "`plot`, clusters": (plot(clusters), *scatter),
        **{f"`plot`, {choice}": (plot(five, choice),) for choice in ("levels", "cor", "sqload")},
        "`read_table`": (lambda: pm.read_table(file), "`read_csv`", lambda: pd.read_csv(file)),
        "`write_report`": (lambda: pm.write_report(five, folder / "report.html"),),
        "`load_model`": (lambda: pm.load_model(model),),
        "`pcamixdata fit`": (
            lambda: python("-m", "pcamixdata", "fit", file, "--out", folder / "out"),
        ),
        "`pcamixdata predict`": (lambda: python("-m", "pcamixdata", "predict", model, file),),
    }


def run(folder):
    plt.switch_backend("agg")
    cells = {}
    for rows in (500, 1_000_000):
        table = SHAPES["tall"].longer(rows / SHAPES["tall"].rows).table(seed=1)
        for name, (job, *other) in jobs(table, Path(folder)).items():
            own, *others = best_times(job, *other[1:], budget=1)
            ratio = "".join(f" ({own / each:.2g} x)" for each in others)
            cells.setdefault(name, other[:1] or [""]).append(duration(own) + ratio)
    header("call", "compared with", "500 rows", "1,000,000 rows")
    for name, found in cells.items():
        row(name, *found)
    compileall.compile_dir(Path(pm.__file__).parent, quiet=1)  # as installing does
    own, base = best_times(
        lambda: python("-c", "import pcamixdata"), lambda: python("-c", "import numpy, pandas")
    )
    print(f"\nThe import takes {own / base:.2f} times as long as that of numpy and pandas.")
