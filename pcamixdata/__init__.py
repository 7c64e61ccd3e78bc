"""Principal components, varimax rotation and multiple factor analysis of mixed data."""

import lazy_loader

__version__ = "0.2.0"

# The public names are listed in __init__.pyi, and each is imported when it is first used. So the
# command can answer Ctrl-C before pandas has loaded.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
