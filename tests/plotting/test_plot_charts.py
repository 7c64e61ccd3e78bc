"""The scree plot, contributions, clusters, the heat map and the line."""

import numpy as np
import pytest
from figures import assert_readable, layers, legend, names, places

from pcamixdata import InputError, MFAmix, PCAmix, PCArot, cormix, kmeans, linfit, plot
from pcamixdata.plotting.dispatch import scene_of
from pcamixdata.plotting.scenes.scene import Lines


def test_scree_plot(towns):
    res = PCAmix(towns)
    ax = plot(res, choice="eig")
    np.testing.assert_allclose([bar.get_height() for bar in ax.patches], res.eig["Proportion"][:30])
    assert ax.get_ylim()[1] < 1.1 * res.eig["Proportion"].iloc[0]
    assert ax.get_xticklabels()[1].get_text() == f"5\n{res.eig['Cumulative'].iloc[4]:.0f} %"
    assert len(plot(PCArot(res, 3), choice="eig").patches) == 3
    assert_readable(ax)


@pytest.mark.parametrize("axes", [2, (2, 1)])
def test_contributions_are_sorted_and_coloured_by_sign(towns, themes, axes):
    res = MFAmix(towns, themes)
    ax = plot(res, axes, "contrib")
    order = [tick.get_text() for tick in ax.get_yticklabels()]
    shares = {**res.quanti.contrib_pct["dim 2"], **res.quali.contrib_pct["dim 2"]}
    assert order == sorted(shares, key=shares.get, reverse=True)
    bars = sorted(ax.patches, key=lambda bar: bar.get_y())
    np.testing.assert_allclose([bar.get_width() for bar in bars], [shares[n] for n in order])
    signs = np.sign(res.quanti.coord["dim 2"]).reindex(order).fillna(0)
    assert len(set(zip(signs, (bar.get_facecolor() for bar in bars), strict=True))) == 3
    assert ax.collections[0].get_segments()[0][0, 0] == pytest.approx(100 / 27)
    assert_readable(ax)


@pytest.mark.parametrize(("axes", "columns"), [((1, 2), [0, 1]), (3, [2])])
def test_cos2_of_numbers_and_levels(housing, axes, columns):
    res = PCAmix(housing, rename_level=True)
    lengths = {name: xy[0] for name, xy in places(scene_of(res, "cos2", axes=axes)).items()}
    expected = {
        **res.quanti.cos2.iloc[:, columns].T.sum(),
        **res.levels.cos2.iloc[:, columns].T.sum(),
    }
    assert lengths == pytest.approx(expected)
    assert_readable(plot(res, axes, "cos2"))


def test_each_cluster_is_outlined(housing, small):
    res = PCAmix(housing)
    clusters = kmeans(res, 3)
    ax = plot(clusters)
    assert legend(ax) == ["1", "2", "3"]
    for outline in layers(scene_of(clusters), Lines):
        members = res.scores[clusters.cluster == int(outline.key)].iloc[:, :2].to_numpy()
        np.testing.assert_allclose(outline.paths[0].min(axis=0), members.min(axis=0))
    assert_readable(ax)
    assert len(layers(scene_of(kmeans(res, 20)), Lines)) == 20
    assert len(layers(scene_of(kmeans(PCAmix(small, ndim=1), 4)), Lines)) == 4


def test_long_names_stay_apart(small):
    question = "How satisfied are you with your {} at your current employer?"
    ax = plot(PCAmix(small.rename(columns=question.format)), choice="contrib")
    assert len({tick.get_text() for tick in ax.get_yticklabels()}) == 3


def test_heat_map_is_annotated(housing, towns):
    assert names(plot(cormix(housing))).count("-.51") == 2
    assert len(names(plot(cormix(towns)))) == 27**2


def test_line_names_its_outliers(towns):
    line = linfit(towns["managers"], towns["income"])
    ax = plot(line)
    assert names(ax) == sorted(line.residuals.index[line.residuals.abs() > 3 * line.sigma])
    x, y = layers(scene_of(line), Lines)[-1].paths[0].T
    np.testing.assert_allclose(y, line.intercept + line.slope * x)
    assert_readable(ax)


def test_other_things_are_refused(housing):
    with pytest.raises(InputError, match="got DataFrame"):
        plot(housing)
    with pytest.raises(InputError, match="Use predict"):
        plot(PCAmix([housing]))
