"""Heavy and optional libraries are imported only by the calls that need them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import pcamixdata
from pcamixdata import MissingExtraError
from pcamixdata.errors import require_extra

# pandas imports pyarrow itself, so only what comes after it counts.
SCRIPT = """
import sys, pandas
before = set(sys.modules)
from pcamixdata import MFAmix, PCAmix, PCArot, load_gironde
print(*set(sys.modules) - before)
housing = load_gironde().housing
repr(PCArot(PCAmix(housing), 2)), repr(MFAmix(housing, [1, 1, 2, 2, 2]))
print(*set(sys.modules) - before)
"""
HEAVY = {"matplotlib", "scipy.stats", "plotly", "jinja2", "tqdm"}
EXTRAS = {"sklearn", "dask", "distributed", "pyarrow", "python_calamine", "xlsxwriter", "polars"}


def test_importing_and_fitting_load_no_plotting_library_and_no_extra():
    run = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    on_import, on_fit = (set(line.split()) for line in run.stdout.splitlines())
    assert "pcamixdata" in on_import
    assert not on_import & {"scipy", *HEAVY, *EXTRAS}
    assert not on_fit & (HEAVY | EXTRAS)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "xlsxwriter", None)
    with pytest.raises(MissingExtraError, match=r"needs xlsxwriter.*\[excel\]"):
        require_extra("xlsxwriter", "excel")


def test_imports_run_one_way():
    layers = ["errors", "core", "tables", "results", "methods", "preparation", "interpret"]
    layers += ["clustering", "plotting", "files", "report", "sklearn", "cli"]
    package = Path(pcamixdata.__file__).parent
    for rank, layer in enumerate(layers):
        for file in [*package.glob(f"{layer}/**/*.py"), *package.glob(f"{layer}.py")]:
            used = re.findall(r"from pcamixdata\.(\w+)", file.read_text("utf-8"))
            allowed = [*layers[: rank + 1], *(["plotting"] if file.name == "graph.py" else [])]
            assert set(used) <= set(allowed), file


def test_no_private_name_crosses_a_folder():
    package = Path(pcamixdata.__file__).parent
    for file in [*package.rglob("*.py"), *package.rglob("*.html")]:
        folder = package / file.relative_to(package).parts[0]
        own = "".join(f.read_text("utf-8") for f in folder.rglob("*.py")) or file.read_text("utf-8")
        # Those of other libraries: Dask's empty table, and the standard library's.
        used = set(re.findall(r"(?:\w\.|import )(_[a-z]\w*)", file.read_text("utf-8")))
        for name in used - {
            "_meta",
            "_getframe",
            "_fields",
            "_replace",
            "_asdict",
            "_make",
            "_exit",
        }:
            assert re.search(rf"def {name}\b|\b{name}(:| =|,.* =)", own), (file, name)


def test_the_core_knows_arrays_only():
    for file in (Path(pcamixdata.__file__).parent / "core").glob("*.py"):
        assert not re.search(r"^\s*(import|from) pandas", file.read_text("utf-8"), re.M), file
