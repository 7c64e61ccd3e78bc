"""python tests/benchmark [fits] [scaling] [calls] [large]. With no part named, all of them run."""

import sys
import warnings
from tempfile import TemporaryDirectory

import calls
import fits
import large

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as folder:
        parts = {
            "fits": fits.run,
            "scaling": fits.run_scaling,
            "calls": lambda: calls.run(folder),
            "large": lambda: large.run(folder),
        }
        for name in sys.argv[1:] or parts:
            parts[name]()
