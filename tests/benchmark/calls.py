"""Every other call, on a small and a long table, beside its nearest alternative."""

import compileall
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from fits import prince_model
from measuring import best_times, duration, header, row
from shapes import SHAPES

import pcamixdata as pm
from pcamixdata.sklearn import PCAmixTransformer


def python(*arguments):
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)


def jobs(table, folder):
    """Map each call's name to its job, and to the name and job of what it is compared with."""
    res, rival, one = pm.PCAmix(table, ndim=20), prince_model(table), table[:1]
    five, groups = pm.PCAmix(table), np.arange(table.shape[1]) % 4
    mfa, model = pm.MFAmix(table, groups), folder / "model.json"
    incomplete = table.mask(np.random.default_rng(0).random(table.shape) < 0.05)
    with_missing = pm.PCAmix(incomplete)
    pm.save_model(five, model)
    fit = "`PCAmix`", lambda: pm.PCAmix(table).scores

    def slot(result, read):
        return lambda: read(result.with_fit(replace(result.fit)))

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
        "`dimdesc`, 5 % missing": (slot(with_missing, pm.dimdesc), *fit),
        "`cormix`, pairwise": (lambda: pm.cormix(incomplete, use="pairwise"), *fit),
        "`parallel_analysis`": (lambda: pm.parallel_analysis(five), *fit),
        "`bootstrap`, ten samples": (lambda: pm.bootstrap(five, 10), *fit),
        "printing a result": (slot(five, repr),),
        "`loadings`": (lambda: pm.loadings(five),),
        "`reconstruct`": (lambda: pm.reconstruct(five),),
        "`linfit`": (lambda: pm.linfit(table["x0"], table["x1"]),),
        "`write_report`": (lambda: pm.write_report(five, folder / "report.html"),),
        "`load_model`": (lambda: pm.load_model(model),),
        "`save_model`": (lambda: pm.save_model(five, model),),
    }


def run(folder):
    cells = {}
    for rows in (500, 1_000_000):
        table = SHAPES["tall"].longer(rows / SHAPES["tall"].rows).table(seed=1)
        for name, (job, *other) in jobs(table, Path(folder)).items():
            own, *others = best_times(job, *other[1:], budget=1)
            ratio = "".join(f" ({float(f'{own / each:.2g}'):g} x)" for each in others)
            cells.setdefault(name, other[:1] or [""]).append(duration(own) + ratio)
    header("call", "compared with", "500 rows", "1,000,000 rows")
    for name, found in cells.items():
        row(name, *found)
    compileall.compile_dir(Path(pm.__file__).parent, quiet=1)  # as installing does
    own, base = best_times(
        lambda: python("-c", "from pcamixdata import PCAmix"),
        lambda: python("-c", "import numpy, pandas"),
    )
    print(f"\nThe import takes {own / base:.2f} times as long as that of numpy and pandas.")
