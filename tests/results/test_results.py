"""Result objects: how they are read, printed and stored."""

import inspect
import pickle
import rlcompleter
from contextlib import suppress

import pandas as pd
import pytest

import pcamixdata
from pcamixdata import MFAmix, PCAmix, PCArot, recod, splitmix, summary, supvar
from pcamixdata.results.slots import Slots

ANALYSES = {
    "PCAmix": lambda d: supvar(PCAmix(d), d),
    "PCArot": lambda d: PCArot(PCAmix(d), 3),
    "MFAmix": lambda d: supvar(MFAmix(d, [1, 2, 2]), d, [1, 1, 2]),
}


@pytest.fixture(params=ANALYSES)
def result(request, small):
    return ANALYSES[request.param](small)


def walk(value, path=()):
    """Yield everything that can be reached from a result."""
    yield path, value
    if isinstance(value, Slots | dict):
        for key in value:
            yield from walk(value[key], (*path, key))


def tables(result):
    found = walk(result)
    return {path: item for path, item in found if isinstance(item, pd.DataFrame | pd.Series)}


def as_text(result):
    return {path: table.to_csv() for path, table in tables(result).items()}


def test_brackets_take_r_spelling(small):
    result = ANALYSES["PCAmix"](small)
    assert result["quanti.sup"]["coord"].equals(result.quanti_sup.coord)
    assert result["ind"]["contrib.pct"].equals(result.ind.contrib_pct)
    assert "scores.stand" in result
    assert "keys" not in result
    with pytest.raises(KeyError, match=r"no slot 'eigen'.*'eig', .*'ind'"):
        result["eigen"]


def test_slots_complete_with_tab(result):
    matches = rlcompleter.Completer({"res": result}).attr_matches("res.")
    assert {f"res.{name}" for name in result} <= set(matches)
    assert {"eig", "sqload", "quanti_sup"} <= set(result._ipython_key_completions_())


def test_nothing_can_be_assigned(result):
    for _, item in walk(result):
        if isinstance(item, Slots):
            for name in (item.keys()[0], "new_slot"):
                with pytest.raises(AttributeError):
                    setattr(item, name, 1)
            with pytest.raises(TypeError):
                item["new_slot"] = 1


def test_editing_a_slot_leaves_the_result_alone(result):
    before = as_text(result)
    for _, item in list(walk(result)):
        if isinstance(item, pd.DataFrame | pd.Series):
            with suppress(ValueError):  # pandas 3 hands out read-only arrays
                item.to_numpy()[:] = 7
            item.iloc[:1] = item.iloc[-1:]
            item.index.name = "edited"
        elif isinstance(item, list | dict):
            item.clear()
    assert as_text(result) == before


def test_results_pickle_without_the_tables_read(result):
    size, before = len(pickle.dumps(result)), as_text(result)
    stored = pickle.dumps(result)
    assert as_text(pickle.loads(stored)) == before
    assert len(stored) < 2 * size


def test_printing_gives_the_method_eigenvalues_and_slots(result):
    first = f"{result.eig.iloc[0, 0]:.4f}"
    for text in (repr(result), result._repr_html_()):
        assert type(result).__name__.removesuffix("Result") + ":" in text
        assert "6 rows; variables: 2 numeric, 1 categorical" in text
        assert first in text
        assert ".sqload" in text
        assert (".quanti_sup" in text) == (result.quanti_sup is not None)
    assert len(repr(result).splitlines()) < 35


def test_every_family_prints_its_slots(result):
    for path, item in walk(result):
        if path and isinstance(item, Slots):
            assert f".{item.keys()[0]}" in repr(item)
            assert f"<code>.{item.keys()[0]}</code>" in item._repr_html_()


def test_filled_cells_are_reported(towns):
    result = PCAmix(towns)
    assert "Missing values: income 2" in repr(result)
    assert result.filled[result.filled > 0].to_dict() == {"income": 2}


def test_summary_shows_the_squared_loadings(result):
    text = str(summary(result))
    assert result.sqload.round(2).to_string() in text
    assert ("supplementary" in text) == (result.sqload_sup is not None)
    assert ("RV coefficients" in text) == ("groups" in result)
    assert "<table" in summary(result)._repr_html_()


def test_names_stay_text_in_html(small):
    result = PCAmix(small.assign(**{"<b>x</b>": [1, None, 2, 5, 1, 0]}))
    for html in (result._repr_html_(), summary(result)._repr_html_()):
        assert "&lt;b&gt;x" in html
        assert "<b>" not in html


def test_every_slot_has_a_docstring(result, small, gironde):
    splits = [pcamixdata.splitmix(small), pcamixdata.splitgroups(small, [1, 2, 2])]
    for _, item in walk(dict(enumerate([result, gironde, recod(small), *splits]))):
        if isinstance(item, Slots):
            assert [name for name in item if not getattr(type(item), name).__doc__] == []


def test_every_public_name_has_a_docstring():
    public = {name: getattr(pcamixdata, name) for name in dir(pcamixdata) if name[0] != "_"}
    documented = (inspect.isfunction, inspect.isclass)
    names = [name for name, item in public.items() if any(test(item) for test in documented)]
    assert "PCAmix" in names
    assert [name for name in names if not public[name].__doc__] == []


def test_a_result_without_rows_lacks_their_slots(small):
    streamed = PCAmix([small])
    assert not hasattr(streamed, "ind")
    assert not streamed.has_rows


def test_families_and_splits_show_their_numbers(small):
    assert f"{PCAmix(small).scores.iloc[0, 0]:.4f}" in repr(PCAmix(small).ind)
    assert "3  7  3" in repr(splitmix(small))
