"""The bundled Gironde tables."""

import pytest


@pytest.mark.parametrize(
    ("theme", "numbers", "factors", "gaps"),
    [
        ("employment", 9, 0, 2),
        ("housing", 3, 2, 0),
        ("services", 0, 9, 0),
        ("environment", 4, 0, 0),
    ],
)
def test_tables(gironde, theme, numbers, factors, gaps):
    table = gironde[theme]
    assert table.shape == (542, numbers + factors)
    assert table.select_dtypes(float).shape[1] == numbers
    assert table.select_dtypes("category").shape[1] == factors
    assert table.isna().sum().sum() == gaps
    assert table.index.equals(gironde.housing.index)


def test_levels_keep_r_text(gironde):
    assert gironde.housing.houses.cat.categories.tolist() == [" inf 90%", " sup 90%"]
    assert gironde.services.butcher.cat.categories.tolist() == ["0", "1", "2 or +"]
