"""What `prepare` has decided for each column, and the steps that come of it."""

from dataclasses import dataclass, field
from typing import Any

from pcamixdata.preparation.amounts import NumberFormat
from pcamixdata.preparation.steps import LeaveOut, LevelRule, ReadNumbers, Recode, Scale, Score
from pcamixdata.tables.prepared import Change, Step


@dataclass
class Plan:
    left_out: dict[str, Change] = field(default_factory=dict)
    formats: dict[str, NumberFormat] = field(default_factory=dict)
    rules: dict[str, LevelRule] = field(default_factory=dict)
    scales: dict[str, Scale] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)

    def leave_out(self, name: str, cells: int, reason: str) -> None:
        self.left_out[name] = Change(name, "left out", cells, reason)

    @property
    def account(self) -> list[Change]:
        """The changes. Of a column that is left out, nothing else is worth telling."""
        told = [change for change in self.changes if change.column not in self.left_out]
        return [*told, *self.left_out.values()]

    @property
    def steps(self) -> list[Step]:
        steps: list[Step] = [LeaveOut(sorted(self.left_out))] if self.left_out else []
        planned: list[tuple[Any, dict[str, Any]]] = [
            (ReadNumbers, self.formats),
            (Recode, self.rules),
            (Score, self.scales),
        ]
        for kind, columns in planned:
            if kept := {name: columns[name] for name in sorted(columns.keys() - self.left_out)}:
                steps.append(kind(kept))
        return steps
