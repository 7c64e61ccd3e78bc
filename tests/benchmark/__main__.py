"""python tests/benchmark [PART ...]. With no part named, all of them run."""

import sys
import warnings
from importlib import import_module
from tempfile import TemporaryDirectory

PARTS = "fits scaling calls preparing imputation typology variables plots files command large"

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for part in sys.argv[1:] or PARTS.split():
        with TemporaryDirectory() as folder:
            import_module(part).run(folder)
