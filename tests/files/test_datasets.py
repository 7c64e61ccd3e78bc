"""The bundled tables."""

import pytest

from pcamixdata import PCAmix, load_decathlon, load_flower, load_vnf, load_wine


@pytest.mark.parametrize(
    ("theme", "numbers", "factors", "missing"),
    [
        ("employment", 9, 0, 2),
        ("housing", 3, 2, 0),
        ("services", 0, 9, 0),
        ("environment", 4, 0, 0),
    ],
)
def test_tables(gironde, theme, numbers, factors, missing):
    table = gironde[theme]
    assert table.shape == (542, numbers + factors)
    assert table.select_dtypes(float).shape[1] == numbers
    assert table.select_dtypes("category").shape[1] == factors
    assert table.isna().sum().sum() == missing
    assert table.index.equals(gironde.housing.index)


def test_levels_keep_r_text(gironde):
    assert gironde.housing.houses.cat.categories.tolist() == [" inf 90%", " sup 90%"]
    assert gironde.services.butcher.cat.categories.tolist() == ["0", "1", "2 or +"]


@pytest.mark.parametrize(
    ("load", "shape", "factors", "first_eigenvalue"),
    [
        (load_decathlon, (41, 13), 1, 4.77622577),
        (load_wine, (21, 31), 2, 15.46671693),
        (load_flower, (18, 8), 6, 3.54137216),
        (load_vnf, (1232, 14), 14, 2.83369880),
    ],
)
def test_examples_give_the_first_eigenvalue_of_r(load, shape, factors, first_eigenvalue):
    table = load()
    assert (table.shape, table.select_dtypes("category").shape[1]) == (shape, factors)
    found = PCAmix(table, rename_level=True).eig.iloc[0, 0]
    assert found == pytest.approx(first_eigenvalue, abs=5e-9)


def test_factors_keep_the_order_of_their_levels():
    assert load_wine().Soil.cat.categories.tolist() == ["Reference", "Env1", "Env2", "Env4"]
    flower = load_flower()
    assert flower.V6.cat.categories.tolist() == [str(rank) for rank in range(1, 19)]
    assert [name for name in flower.columns[:6] if flower[name].cat.ordered] == ["V5", "V6"]
