"""A table as the arithmetic needs it."""

from typing import Any, Protocol


class Imputer(Protocol):
    """Fills the missing cells of a table, each row on its own."""

    def fill(self, table: Any) -> Any: ...
