"""Thresholds of noise, bootstrap intervals and bootstrap regions."""

import numpy as np
import pytest
from figures import assert_readable, layers, legend, places
from matplotlib.path import Path

from pcamixdata import InputError, PCAmix, PCArot, bootstrap, parallel_analysis, plot, supvar
from pcamixdata.plotting.dispatch import choices, scene_of
from pcamixdata.plotting.scenes.scene import Lines


@pytest.fixture
def res(housing):
    return PCAmix(housing, ndim=3, rename_level=True)


def test_thresholds_are_on_the_scale_of_the_bars(res, towns):
    parallel = parallel_analysis(res)
    expected = 100 * parallel.table["Threshold"] / res.eig["Eigenvalue"].sum()
    for scene in (scene_of(parallel), scene_of(res, "eig", parallel=True)):
        np.testing.assert_allclose(layers(scene, Lines)[0].paths[0][:, 1], expected)
    with pytest.raises(InputError, match="of this result"):
        plot(PCAmix(towns), choice="eig", parallel=parallel)
    with pytest.raises(InputError, match="before rotation"):
        plot(PCArot(res, 2), choice="eig", parallel=True)


def test_intervals_on_the_scree_plot(res):
    boot = bootstrap(res, B=20, level=0.9)
    ends = [path[[0, -1], 1] for path in layers(scene_of(boot, "eig"), Lines)[0].paths]
    limits = np.column_stack([boot.eig.lower["Proportion"], boot.eig.upper["Proportion"]])
    np.testing.assert_allclose(ends, limits)
    ax = plot(boot, choice="eig", parallel=True)
    assert legend(ax) == ["90 % interval", "threshold of noise"]
    assert_readable(ax)


@pytest.mark.parametrize(("choice", "slot"), [("cor", "quanti"), ("levels", "levels")])
def test_each_region_holds_most_of_its_items_replicates(res, towns, choice, slot):
    boot = bootstrap(supvar(res, towns[["building", "doctor"]]), B=100)
    scene = scene_of(boot, choice, axes=(2, 1))
    regions = [Path(layer.paths[0]) for layer in layers(scene, Lines) if layer.is_filled]
    samples = boot.replicates(slot)[..., [1, 0]].swapaxes(0, 1)
    assert len(regions) == len(samples)
    for name, own in zip(res[slot].coord.index, samples, strict=True):
        centre = places(scene)[name]
        region = min(regions, key=lambda path: np.hypot(*(path.vertices.mean(0) - centre)))
        assert region.contains_point(centre)
        assert region.contains_points(own).mean() > 0.85


def test_every_plot_of_a_rotated_bootstrap_is_drawn_both_ways(res):
    boot = bootstrap(PCArot(res, 2), B=10)
    assert choices(boot) == ["cor", "levels", "sqload", "eig"]
    for choice in choices(boot):
        assert_readable(ax := plot(boot, choice=choice))
        assert plot(boot, choice=choice, interactive=True).layout.title.text == ax.get_title()
