"""Fixtures for all tests. Each test gets its own tables, so it may edit them."""

import os
import sys

import numpy as np
import pandas as pd
import pytest

from pcamixdata import load_gironde

os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture(scope="session")
def gironde():
    return load_gironde()


@pytest.fixture
def housing(gironde):
    return gironde.housing


@pytest.fixture
def towns(gironde):
    """All 27 variables, side by side."""
    return pd.concat([gironde[theme] for theme in gironde], axis=1)


@pytest.fixture
def themes(gironde):
    """The four groups of `towns`."""
    return {theme: gironde[theme].columns.tolist() for theme in gironde}


@pytest.fixture
def small():
    return pd.DataFrame({"x": [1, 2, 4, 7, 3, 9], "y": [2, 1, 5, 3, 8, 4], "c": list("abacbc")})


@pytest.fixture
def rng():
    return np.random.default_rng(0)
