"""Files: the bundled data, users' tables, saved models, exported results and the report."""
