"""Trees, traits and partitions, of rows and of variables."""

import numpy as np
import pandas as pd
import pytest
from figures import assert_readable, drawn, layers, legend, places

from pcamixdata import HCPC, InputError, PCAmix, cutreevar, hclustvar, kmeans, plot, stability
from pcamixdata.plotting.dispatch import choices, scene_of
from pcamixdata.plotting.scenes.scene import Lines


def listed(ax):
    return [tick.get_text() for tick in drawn(ax).get_yticklabels()]


def test_traits_are_listed_under_their_clusters(towns):
    clusters = kmeans(PCAmix(towns), 3)
    ax = plot(clusters, choice="traits")
    assert [name for name in listed(ax) if not name.startswith("Cluster")] == [
        *clusters.traits["trait"]
    ]
    assert listed(ax)[0] == f"Cluster 1 ({(clusters.cluster == 1).sum()} rows)"
    lengths = [bar.get_width() for bar in sorted(ax.patches, key=lambda bar: bar.get_y())]
    np.testing.assert_allclose(lengths, clusters.traits["v_test"])
    assert_readable(ax)
    assert choices(clusters) == ["ind", "traits"]


def test_the_top_of_wards_tree_is_cut_into_the_clusters(housing):
    clusters = HCPC(PCAmix(housing), 4, consol=False)
    scene = scene_of(clusters, "tree")
    at = places(scene)
    heights = [at[f"{k} clusters become {k - 1}"][0] for k in range(2, 41)]
    np.testing.assert_allclose(heights, clusters.inert_gain.iloc[:39])
    assert clusters.inert_gain[5] < scene.layers[-1].paths[0][0, 0] < clusters.inert_gain[4]
    sizes = {y: int(n.split()[0]) if n.endswith(" rows") else 1 for y, n in scene.y.ticks.items()}
    for branches in layers(scene, Lines):
        if branches.key in list("1234"):
            drawn_rows = sum(sizes[path[0, 1]] for path in branches.paths if path[0, 0] == 0)
            assert drawn_rows == (clusters.cluster == int(branches.key)).sum()
    assert legend(plot(clusters, choice="tree")) == [*"1234", "cut"]
    bars = plot(clusters, choice="index").patches
    np.testing.assert_allclose([bar.get_height() for bar in bars], clusters.inert_gain.iloc[:40])


def test_a_small_tree_names_its_rows(housing):
    assert sorted(listed(plot(HCPC(PCAmix(housing[:30])), choice="tree"))) == sorted(
        housing.index[:30]
    )


def test_the_tree_of_variables(towns):
    tree = hclustvar(towns)
    ax = plot(tree)
    assert listed(ax) == [tree.labels[number - 1] for number in tree.order]
    assert_readable(ax)
    assert places(scene_of(tree))["2 clusters become 1"][0] == tree.height[-1]
    bars = plot(tree, type="index").patches
    np.testing.assert_allclose([bar.get_height() for bar in bars], tree.height[::-1])
    with pytest.raises(InputError, match="only one of them"):
        plot(tree, choice="tree", type="index")


def test_a_long_list_of_names_says_that_it_passes_over_some(rng):
    ax = plot(hclustvar(rng.normal(size=(20, 400))))
    assert (len(listed(ax)), ax.get_ylabel()) == (200, "1 name in 2 is written")


def test_a_long_list_of_names_keeps_its_headings(rng):
    part = cutreevar(hclustvar(rng.normal(size=(20, 400))), 8)
    assert set(part.var) < set(listed(plot(part)))


def test_a_partition_of_variables(towns):
    part = cutreevar(hclustvar(towns), 5)
    lengths = {name: xy[0] for name, xy in places(scene_of(part)).items()}
    assert lengths == pd.concat(part.var.values())["squared loading"].to_dict()
    ax = plot(part)
    assert listed(ax) == [name for key, table in part.var.items() for name in [key, *table.index]]
    assert_readable(ax)


def test_the_stability_of_partitions(housing):
    stab = stability(hclustvar(housing), B=10)
    at = places(scene_of(stab))
    np.testing.assert_allclose(list(at.values()), np.column_stack([[2, 3, 4], stab.meanCR]))
    assert_readable(plot(stab))
