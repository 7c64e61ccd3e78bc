"""How long a plot takes, from the call to its pixels or to plotly's JSON."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from measuring import best_times, duration, header, row

from pcamixdata import PCAmix, load_gironde, plot

MAPS = ["ind", "levels", "cor", "sqload", "biplot"]


def run(folder):
    gironde = load_gironde()
    towns = PCAmix(pd.concat([gironde[theme] for theme in gironde], axis=1))
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(1_000_000, 6)) @ random.normal(size=(6, 6)))
    long = PCAmix(table.assign(kind=pd.qcut(table[0], 4, labels=list("abcd"))))
    cases = [(f"gironde, `{choice}`", towns, {"choice": choice}) for choice in MAPS]
    cases.append(("a million rows, in four colours", long, {"coloring_ind": "kind"}))
    header("plot", "drawn by matplotlib", "written for plotly")
    for name, res, options in cases:
        row(name, *map(duration, times(res, options)))


def times(res, options):
    def static():
        plot(res, **options).figure.savefig(io.BytesIO(), format="raw")
        plt.close()

    return best_times(static, lambda: plot(res, interactive=True, **options).to_json(), budget=1)
