"""The `pcamixdata` command."""
