"""The maps of individuals, levels and variables."""

import io
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from figures import assert_readable, clouds, drawn, layers, legend, names, note, places, points
from matplotlib.colors import to_hex
from matplotlib.legend import Legend
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path

from pcamixdata import InputError, MFAmix, PCAmix, PCArot, plot, predict, supvar
from pcamixdata.plotting.dispatch import choices, scene_of
from pcamixdata.plotting.scenes.scene import Arrows, Lines, Points

TITLES = {
    "ind": "Individuals component map",
    "levels": "Levels component map",
    "cor": "Correlation circle",
    "sqload": "Squared loadings",
}


@pytest.fixture
def res(housing):
    return PCAmix(housing, rename_level=True)


@pytest.fixture
def mfa(towns, themes):
    return MFAmix(towns, themes)


def outlines(scene):
    return [Path(path) for layer in layers(scene, Lines) if layer.is_filled for path in layer.paths]


def arrows(ax):
    return [patch for patch in ax.patches if isinstance(patch, FancyArrowPatch)]


@pytest.mark.parametrize("choice", TITLES)
def test_titles_before_and_after_rotation(res, choice):
    ax = plot(res, choice=choice)
    assert (ax.get_title(), ax.get_xlabel()) == (TITLES[choice], "Dim 1 (50.54 %)")
    rotation = PCArot(res, 3)
    ax = plot(rotation, axes=(3, 1), choice=choice, main="Mine")
    share = rotation.eig["Proportion"].iloc[2]
    assert (ax.get_title(), ax.get_xlabel()) == ("Mine", f"Rotated dim 3 ({share:.2f} %)")
    assert_readable(ax)


@pytest.mark.parametrize(
    ("choice", "slot"), [("ind", "scores"), ("levels", "categ_coord"), ("sqload", "sqload")]
)
def test_points_stand_at_their_coordinates(res, choice, slot):
    drawn_points, expected = points(plot(res, (2, 4), choice)), res[slot].iloc[:, [1, 3]]
    np.testing.assert_allclose(sorted(drawn_points.tolist()), sorted(expected.to_numpy().tolist()))


@pytest.mark.parametrize("limits", [{}, {"xlim": (-1, 3), "ylim": (-1, 1)}])
def test_the_circle_is_round(res, limits):
    ax = drawn(plot(res, choice="cor", **limits))
    circle = ax.transData.transform(ax.collections[0].get_segments()[0])
    width, height = np.ptp(circle, axis=0)
    assert width == pytest.approx(height, rel=0.01)
    assert len(arrows(ax)) == 3


def test_the_circle_still_fills_a_figure_whose_shape_has_changed(res):
    ax = plot(res, choice="cor")
    for size in [(3, 9), (9, 3), (5, 5)]:
        ax.figure.set_size_inches(size)
        assert min(drawn(ax).viewLim.size) < 2.4


@pytest.mark.parametrize("choice", ["ind", "levels", "cor", "sqload", "groups", "axes", "biplot"])
def test_all_27_variables_are_readable(mfa, choice):
    ax = plot(mfa, choice=choice, coloring_var=choice != "ind")
    assert_readable(ax)
    expected = {
        "levels": mfa.levels.coord.index,
        "cor": mfa.quanti.coord.index,
        "sqload": mfa.sqload.index,
        "groups": mfa.listvar_group,
        "axes": [name for table in mfa.partial_axes.values() for name in table.index[:3]],
        "biplot": mfa.A.index,
        "ind": ["BORDEAUX"],
    }
    assert set(expected[choice]) <= set(names(ax))


@pytest.mark.parametrize("options", [{}, {"layout": "constrained", "sharex": True, "sharey": True}])
def test_rs_two_by_two_figure_stays_readable_when_resized(res, options):
    figure, grid = plt.subplots(2, 2, figsize=(12, 11), **options)
    for ax, choice in zip(grid.flat, TITLES, strict=True):
        colouring = {"coloring_ind": "houses"} if choice == "ind" else {"coloring_var": True}
        assert plot(res, choice=choice, ax=ax, **colouring) is ax
    figure.canvas.draw()
    figure.set_size_inches(8, 8)
    for ax in grid.flat:
        assert_readable(ax)


def test_predicted_rows_scattered_on_top_are_in_view(res, housing):
    ax = plot(res)
    far = predict(res, housing.head(1).assign(density=30_000)).iloc[0, :2]
    ax.scatter(*far)
    assert drawn(ax).viewLim.contains(*far)


def test_label_takes_a_flag_a_count_or_names(res):
    by_contribution = res.ind.contrib.iloc[:, :2].sum(axis=1).sort_values(ascending=False).index
    usual = names(plot(res))
    assert len(usual) >= 15
    assert set(usual) <= set(by_contribution[:30])
    assert names(plot(res, label=False)) == []
    assert names(plot(res, label=5)) == sorted(by_contribution[:5])
    assert names(plot(res, label=["ABZAC", "MAZION"])) == ["ABZAC", "MAZION"]
    assert names(plot(res, choice="cor", label="owners")) == ["owners"]


@pytest.mark.parametrize(
    ("index", "wanted", "expected"),
    [
        (range(6), [False, False, False, True, False, False], "3"),
        (list("123456"), 4, "4"),
        (pd.date_range("2020-01-01", periods=6), "2020-01-02", "2020-01-02"),
        (pd.MultiIndex.from_product([[2020, 2021], list("abc")]), (2021, "b"), "2021, b"),
        (["a\x0bb", *"cdefg"], "a\x0bb", "a b"),
    ],
)
def test_rows_are_found_by_any_kind_of_label(small, index, wanted, expected):
    assert names(plot(PCAmix(small.set_axis(index)), label=False, highlight=wanted)) == [expected]


def test_names_shrink_before_they_go_missing(mfa):
    ax = plot(mfa, choice="levels", ax=plt.subplots(2, 2)[1][0, 0])
    assert note(ax) == f"{29 - len(names(ax))} of 29 unnamed"
    assert len(names(ax)) >= 24
    assert ax.texts[0].get_fontsize() == pytest.approx(5.5)


def test_colours_are_matched_by_text(small):
    ax = plot(
        MFAmix(small, [1, 2, 2]), choice="groups", col_groups=pd.Series({2: "red", 1: "blue"})
    )
    assert to_hex(clouds(ax)[-1].get_facecolor()[0]) == "#ff0000"


def test_plots_are_repeatable_and_pickle(res):
    first, second = drawn(plot(res)), drawn(pickle.loads(pickle.dumps(plot(res))))
    assert [t.get_position() for t in first.texts] == [t.get_position() for t in second.texts]


@pytest.mark.parametrize("rotate", [False, True])
def test_limits_on_cos2_and_contributions(res, rotate):
    res = PCArot(res, 3) if rotate else res
    cos2, contrib = (res.ind[slot].iloc[:, :2].sum(axis=1) for slot in ("cos2", "contrib"))
    assert len(points(plot(res, lim_cos2_plot=0.8))) == (cos2 >= 0.8).sum()
    assert len(points(plot(res, lim_contrib_plot=1))) == (contrib / contrib.sum() >= 0.01).sum()
    kept = res.quanti.cos2.iloc[:, :2].sum(axis=1) >= 0.6
    assert names(plot(res, choice="cor", lim_cos2_plot=0.6)) == sorted(kept.index[kept])


def test_limits_sizes_and_legend_options(res):
    options = {"coloring_ind": "houses", "xlim": (-1, 2), "ylim": (0, 1)}
    ax = drawn(plot(res, posleg="bottomright", cex_leg=2, **options))
    assert (ax.get_xlim(), ax.get_ylim()) == ((-1, 2), (0, 1))
    box = ax.get_legend().get_window_extent().transformed(ax.transAxes.inverted())
    assert box.x0 > 0.5 > box.y1
    assert ax.get_legend().get_texts()[0].get_fontsize() == 18
    assert plot(res, leg=False, **options).get_legend() is None
    assert plot(res, cex=2).texts[0].get_fontsize() == 2 * plot(res).texts[0].get_fontsize()


def test_supplementary_items_are_blue_and_dashed_or_diamonds(res, towns):
    res = supvar(res, towns[["building", "doctor"]], rename_level=True)
    last = arrows(plot(res, choice="cor"))[-1]
    assert (to_hex(last.get_edgecolor()), last.get_linestyle()) == ("#0072b2", "dashed")
    ax = plot(PCArot(res, 2), choice="levels")
    assert "doctor=0" in names(ax)
    assert to_hex(clouds(ax)[-1].get_facecolor()[0]) == "#0072b2"
    assert legend(ax) == ["supplementary"]
    assert {"building", "doctor"} < set(names(plot(res, choice="sqload")))


def test_colouring_by_a_category_is_matched_by_label(res, housing):
    ax = plot(res, coloring_ind=housing["houses"][::-1], label=False, col_ind={" inf 90%": "red"})
    assert legend(ax) == [" inf 90%", " sup 90%"]
    red = next(c for c in clouds(ax) if to_hex(c.get_facecolor()[0]) == "#ff0000")
    expected = res.scores[housing["houses"] == " inf 90%"].iloc[:, :2]
    np.testing.assert_allclose(red.get_offsets(), expected)


def test_colouring_by_a_number_has_a_colour_bar_and_keeps_missing_values(res, towns):
    ax = plot(res, coloring_ind=towns["income"])
    assert ax.figure.axes[1].get_ylabel() == "income"
    assert legend(ax) == ["(missing)"]
    assert_readable(ax)


def test_colouring_keeps_a_factors_order_and_takes_a_longer_column(small):
    table = small.assign(c=pd.Categorical(small["c"], list("cab")))
    assert legend(plot(PCAmix(table), coloring_ind="c")) == list("cab")
    assert legend(plot(PCAmix(table[:5]), coloring_ind=table["c"])) == list("cab")


def test_rare_categories_share_one_key(res):
    assert legend(plot(res, coloring_ind=[f"c{row % 40}" for row in range(542)]))[-1] == "25 others"


@pytest.mark.parametrize("colours", ["red", ["red", "blue"] * 271, np.tile([1.0, 0, 0], (542, 1))])
def test_col_ind_alone(res, colours):
    ax = plot(res, col_ind=colours)
    assert to_hex(clouds(ax)[0].get_facecolor()[0]) == "#ff0000"
    assert (len(points(ax)), legend(ax)) == (542, [])


@pytest.mark.parametrize("choice", ["ind", "biplot"])
def test_highlight_and_ellipses(rng, choice):
    table = pd.DataFrame(rng.normal(size=(4000, 3)) @ rng.normal(size=(3, 3)), columns=list("xyz"))
    res = PCAmix(table)
    ax = plot(res, choice=choice, highlight=[7], ellipses=True, label=False)
    assert names(ax) == ["7"]
    (ellipse,) = outlines(scene_of(res, choice, ellipses=True))
    inside = ellipse.contains_points(res.scores.iloc[:, :2])
    assert inside.mean() == pytest.approx(0.95, abs=0.01)


def test_biplot_levels_stand_at_the_mean_of_their_rows(res, housing):
    means = res.scores.iloc[:, :2].groupby(housing["council"], observed=True).mean()
    np.testing.assert_allclose(points(plot(res, choice="biplot"))[-2:], means)


def test_partial_points(mfa):
    ax = plot(mfa, partial=["ABZAC"], col_groups={"housing": "red"})
    assert legend(ax) == list(mfa.listvar_group)
    assert names(ax) == ["ABZAC"]
    expected = [table.loc["ABZAC"].iloc[:2] for table in mfa.ind_partial.values()]
    np.testing.assert_allclose(points(ax)[-5:-1], expected)
    assert len(points(plot(mfa, partial="all"))) >= 5 * 542


def test_supplementary_groups(towns, themes):
    land = themes.pop("environment")
    mfa = supvar(MFAmix(towns.drop(columns=land), themes), towns[land], {"land": land})
    assert "land" in names(plot(mfa, choice="groups"))
    ax = plot(mfa, choice="axes", nb_partial_axes=1, nb_paxes_sup=2, col_groups_sup=["red"])
    assert len(arrows(ax)) == 5
    assert to_hex(arrows(ax)[-1].get_edgecolor()) == "#ff0000"
    ax = plot(mfa, choice="cor", coloring_var="groups", posleg="topleft", posleg_sup="topright")
    assert legend(ax) == ["employment", "housing"]
    assert [text.get_text() for text in ax.findobj(Legend)[0].get_texts()] == ["land"]
    assert legend(plot(mfa, choice="sqload", coloring_var="type"))[:2] == ["numeric", "categorical"]


def test_users_text_is_drawn_as_it_is():
    odd = ["$5 to $10", "_other", r"$\frac{$"]
    table = pd.DataFrame({"$x^$": [1, 2, 4, 7, 3, 9], "$c_$": odd * 2}, [*odd, "a", "b", "c"])
    res = PCAmix(table)
    assert legend(drawn(plot(res, coloring_ind="$c_$", main="$^$"))) == sorted(odd)
    ax = plot(res, choice="levels")
    assert names(ax) == sorted(odd)
    assert not any(text.get_parse_math() for text in ax.texts)
    drawn(plot(res, coloring_ind=table["$x^$"].astype(float)))
    drawn(plot(res, choice="contrib"))


@pytest.mark.parametrize("choice", [*TITLES, "biplot", "eig", "contrib"])
def test_one_axis_is_drawn(small, choice):
    ax = plot(PCAmix(small, ndim=1), choice=choice)
    assert_readable(ax)
    assert "Dim 2" not in ax.get_ylabel()


def test_a_wide_table_names_its_best_variables(rng):
    ax = plot(PCAmix(rng.normal(size=(20, 3000))), choice="cor")
    assert len(arrows(ax)) == 30
    assert note(ax) == f"{3000 - len(names(ax)):,} of 3,000 unnamed"
    assert len(names(ax)) >= 25
    assert_readable(ax)


def test_a_long_table_makes_a_small_vector_file(rng):
    svg = io.BytesIO()
    plot(PCAmix(rng.normal(size=(100_000, 3)))).figure.savefig(svg, format="svg")
    assert svg.tell() < 500_000


def test_partial_points_are_computed_for_the_chosen_rows_alone(mfa, monkeypatch):
    monkeypatch.setattr(type(mfa), "ind_partial", None)
    assert len(layers(scene_of(mfa, partial=["ABZAC", "BORDEAUX"]), Lines)[0].paths) == 2


@pytest.mark.parametrize(("quality", "slot"), [("cos2", "cos2"), ("contrib", "contrib")])
def test_colouring_by_quality(res, quality, slot):
    total = 1 if quality == "cos2" else res.eig["Eigenvalue"].iloc[:2].sum() / 100
    for choice, option, family in [("ind", "ind", res.ind), ("levels", "var", res.levels)]:
        scene = scene_of(res, choice, label=False, **{f"coloring_{option}": quality})
        (layer,) = scene.layers
        np.testing.assert_allclose(layer.shades, family[slot].iloc[:, :2].sum(axis=1) / total)
        assert scene.colour_bar.high == layer.shades.max()
    scene = scene_of(res, "cor", coloring_var=quality)
    best = res.quanti[slot].iloc[:, :2].sum(axis=1).idxmax()
    colours = {layer.names[0]: layer.colour for layer in layers(scene, Arrows)}
    assert colours[best] == scene.colour_bar.colours[-1]


def test_colouring_by_a_supplementary_variable(res, towns):
    ax = plot(supvar(res, towns[["doctor"]]), coloring_ind="doctor")
    assert legend(ax) == ["0", "1 to 2", "3 or +"]


def test_colouring_levels_by_their_variable(res):
    assert legend(plot(res, choice="levels", coloring_var="variable")) == ["houses", "council"]


def test_a_legend_writes_levels_as_the_tables_do(small):
    table = small.assign(c=pd.Categorical([1.0, 2.0, 1.0, 2.0, None, 1.0]))
    res = PCAmix(table)
    for colouring in ("c", table["c"]):
        assert legend(plot(res, coloring_ind=colouring)) == [*res.levels.coord.index, "(missing)"]


def test_a_legend_never_repeats_an_entry(mfa, res, towns):
    assert sorted(legend(plot(mfa, choice="biplot", coloring_var=True))) == sorted(
        mfa.listvar_group
    )
    both = supvar(res, towns[["building", "doctor"]])
    assert legend(plot(both, choice="biplot")) == ["numeric", "supplementary", "categorical"]
    kinds = pd.Series(["numeric", "other"] * 271, towns.index, name="kind")
    ax = plot(res, choice="biplot", coloring_ind=kinds, coloring_var=True)
    assert legend(ax) == ["kind=numeric", "kind=other", "numeric", "categorical"]


def test_new_rows_stand_where_they_are_predicted(housing):
    fitted, new = PCAmix(housing[5:]), housing[:5]
    for res in (fitted, PCAmix([housing[5:]])):
        at = places(scene_of(res, axes=(1, 3), ind_sup=new))
        np.testing.assert_allclose(
            [at[name] for name in new.index], predict(res, new).iloc[:, [0, 2]]
        )
    ax = plot(fitted, ind_sup=new)
    assert set(new.index) <= set(names(ax))
    assert legend(ax) == ["new rows"]


@pytest.mark.parametrize("weighted", [False, True])
def test_confidence_ellipses_cover_the_true_means(rng, weighted):
    groups = np.arange(500).repeat(12)
    table = pd.DataFrame(rng.normal(size=(len(groups), 2)) @ [[1, 0.6], [0, 1]])
    res = PCAmix(table, weight_row=rng.uniform(500, 1500, len(groups)) if weighted else None)
    options = {"coloring_ind": groups.astype(str), "col_ind": "red", "ellipses": "confidence"}
    truth = predict(res, 0 * table[:1]).to_numpy()[0]
    covered = [ellipse.contains_point(truth) for ellipse in outlines(scene_of(res, **options))]
    assert len(covered) == 500
    assert np.mean(covered) == pytest.approx(0.95, abs=0.025)


def test_ordered_levels_are_joined_in_their_order(small):
    res = PCAmix(small.assign(c=pd.Categorical(small["c"], list("cab"), ordered=True)))
    (line,) = layers(scene_of(res, "levels"), Lines)
    a, b, c = res.levels.coord.to_numpy()[:, :2]
    np.testing.assert_allclose(line.paths, [(a, b), (c, a)])
    assert not layers(scene_of(res, "levels", join_ordered=False), Lines)
    assert not layers(scene_of(PCAmix(small), "levels"), Lines)


def test_non_response_is_shown_and_its_axis_says_so(rng):
    table = pd.DataFrame(rng.choice(["no", "yes"], (400, 8)), columns=list("abcdefgh"))
    table.iloc[:160, :7] = None
    table.iloc[:19, 7] = None
    table["x"] = table["a"].isna() + rng.normal(0, 0.1, 400)
    res = PCAmix(table, rename_level=True)
    scene = scene_of(res, "levels")
    at = places(scene)
    np.testing.assert_allclose(at["a=(missing)"], res.scores_stand.iloc[:160, :2].mean())
    assert "h=(missing)" not in at
    assert scene.x.title.endswith("%): non-response")
    assert scene.y.title.endswith("%)")
    assert "non-response" in scene_of(res, "contrib").title
    assert legend(plot(res, choice="eig")) == ["axis", "non-response"]


def test_a_biplot_does_not_name_rows_by_their_bare_numbers(housing):
    res = PCAmix(housing.reset_index(drop=True))
    assert names(plot(res, choice="biplot")) == sorted(res.A.index)
    assert "7" in names(plot(res, choice="biplot", label=[7]))


def test_a_thinned_map_keeps_named_and_outlying_rows_and_small_classes(rng):
    table = pd.DataFrame(rng.normal(size=(60_000, 2)), columns=["x", "y"])
    table.loc[:29_999, "x"] += 20
    table.loc[[11, 12]] = [[10, 0], [-9, 9]]  # the first is alone, though at the centre
    is_rare = table.index.isin(range(100, 130))
    res = PCAmix(table)
    scene = scene_of(res, most_rows=2000, highlight=[5], coloring_ind=is_rare)
    furthest = (res.scores_stand**2).sum(axis=1).nlargest(50).index
    assert {5, 11, 12, *range(100, 130), *furthest} <= set(scene.rows)
    assert 2000 < len(scene.rows) < 3000
    assert f"{len(scene.rows):,} of 60,000 rows drawn" in scene.note(0, 0)
    for layer in layers(scene, Points)[:-1]:
        np.testing.assert_array_equal(layer.xy, res.scores.iloc[layer.rows])


def test_a_result_without_rows_lists_only_the_plots_that_it_can_draw(housing):
    res = PCAmix([housing])
    assert choices(res) == ["levels", "cor", "sqload", "eig", "contrib", "cos2"]
    assert all(scene_of(res, choice).layers for choice in choices(res))


def test_graph_draws_every_map_that_applies(housing):
    PCAmix(housing[["density", "owners"]], graph=True)
    assert len(plt.get_fignums()) == 3
    MFAmix([housing[:300], housing[300:]], [1, 1, 2, 2, 2], graph=True)
    assert len(plt.get_fignums()) == 3 + 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"axes": (0, 1)}, "from 1 to 3"),
        ({"axes": (1, 1)}, "two different axes from 1 to 3"),
        ({"choice": "var"}, "'ind', 'cor', 'sqload'"),
        ({"choice": "levels"}, "one of 'ind', 'cor'.*got 'levels'"),
        ({"choice": "groups"}, "got 'groups'"),
        ({"choice": "cor", "coloring_var": "groups"}, "Only a result of MFAmix"),
        ({"partial": ["ABZAC"]}, "Only a result of MFAmix"),
        ({"label": ["NOWHERE"]}, "label names 'NOWHERE'"),
        ({"highlight": "NOWHERE"}, "highlight names 'NOWHERE'"),
        ({"coloring_ind": [1, 2]}, "2 rows, but 542"),
        ({"coloring_ind": "houses"}, "Pass the column itself"),
        ({"col_ind": "reddish"}, "matplotlib colour"),
        ({"posleg": "up"}, "'bottomright'"),
        ({"ax": [1, 2]}, "one Axes"),
        ({"highlight": [True]}, "names 'True'"),
        ({"xlim": (0, np.inf)}, "a pair"),
        ({"xlim": 3}, "a pair"),
        ({"ellipses": "convex"}, "if not 'confidence'"),
        ({"choice": "cor", "coloring_ind": "owners"}, "coloring_ind does not.*'ind' or 'biplot'"),
        ({"coloring_var": True}, "coloring_var does not apply to the plot 'ind'"),
        ({"choice": "eig", "axes": (1, 3)}, "axes does not apply"),
        ({"choice": "contrib", "ellipses": True}, "ellipses does not apply"),
        ({"nb_partial_axes": 2}, "does not apply to the plot 'ind'. Leave it out.$"),
        ({"choice": "biplot", "coloring_ind": "cos2", "coloring_var": "cos2"}, "one colour bar"),
        ({"interactive": True, "ax": 1}, "Leave out ax"),
        ({"lim_cos2_plot": 50}, "from 0 to 1"),
        ({"lim_contrib_plot": 100}, "Nothing is left"),
    ],
)
def test_bad_options_are_refused_and_leave_no_figure(housing, options, message):
    with pytest.raises(InputError, match=message):
        plot(PCAmix(housing.select_dtypes("number")), **options)
    assert not plt.get_fignums()
