"""A whole analysis, and the one way to run it again on other rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pcamixdata.core.answers import Answers, answers_of_moments, answers_of_rows
from pcamixdata.core.arrays import Floats
from pcamixdata.core.coded import CodedMatrix
from pcamixdata.core.coding import Coding, learn_coding
from pcamixdata.core.mfa import Grouping, mfamix
from pcamixdata.core.pcamix import Axes, pcamix
from pcamixdata.core.rotation import Rotation, varimax
from pcamixdata.core.sides import Side, smaller_side
from pcamixdata.core.table import Table
from pcamixdata.errors import NoRowsError


@dataclass(frozen=True)
class Supplement:
    """Supplementary variables, with their loadings on the principal axes."""

    coding: Coding
    table: Table | None
    loadings: Floats
    separate: dict[str, Axes]  # each supplementary group's own axes, for MFAmix


@dataclass(frozen=True)
class Fit:
    """Everything that the slots of a result are built from."""

    principal: Axes
    table: Table | None  # None when the rows were streamed, or the model was loaded
    grouping: Grouping | None = None
    rotation: Rotation | None = None
    supplement: Supplement | None = None
    # Without rows: what `principal_answers` was when they were last seen.
    kept_answers: tuple[Answers, ...] | None = None

    @property
    def coding(self) -> Coding:
        return self.principal.coding

    @cached_property
    def axes(self) -> Axes:
        """The axes that the result shows: the rotated ones, if there is a rotation."""
        return self.principal if self.rotation is None else self.rotation.apply(self.principal)

    @property
    def T(self) -> Floats:
        """From the first principal axes to the shown ones, for standardized scores."""
        return np.eye(self.principal.ndim) if self.rotation is None else self.rotation.T

    @property
    def matrix(self) -> CodedMatrix:
        """Z, for a fit that has its rows."""
        if self.table is None:
            raise NoRowsError(
                "This result keeps no rows: it was fitted in chunks or loaded from a file. "
                "Use predict(result, table) for scores, or fit a table in memory."
            )
        return CodedMatrix(self.table, self.coding)

    @cached_property
    def principal_answers(self) -> tuple[Answers, ...]:
        """The active variables as they were answered, and then any supplementary ones."""
        if self.kept_answers is not None:
            return self.kept_answers
        families = [(self.coding, self.table, self.principal.loadings)]
        if extra := self.supplement:
            families.append((extra.coding, extra.table, extra.loadings))
        U = None
        if self.table is not None and any(coding.missing for coding, _, _ in families):
            U = self.matrix.times(self.principal.standardizing)
        return tuple(
            answers_of_moments(coding, loadings, None)
            if table is None or U is None
            else answers_of_rows(CodedMatrix(table, coding), loadings, U)
            for coding, table, loadings in families
        )

    @property
    def answers(self) -> list[Answers]:
        """The same, on the shown axes."""
        return [answers.turned(self.T) for answers in self.principal_answers]

    def rotated(self, dim: int, most_sweeps: int, tolerance: float) -> "Fit":
        return replace(self, rotation=varimax(self.principal, dim, most_sweeps, tolerance))

    def flipped(self, signs: Floats) -> "Fit":
        """Multiply each shown axis by its sign."""
        if self.rotation is not None:
            return replace(self, rotation=replace(self.rotation, T=self.rotation.T * signs))
        grouping, extra, kept = self.grouping, self.supplement, self.kept_answers
        if grouping is not None:
            covariances = grouping.partial_covariances * np.outer(signs, signs)
            grouping = replace(grouping, partial_covariances=covariances)
        return replace(
            self,
            principal=self.principal.flipped(signs),
            grouping=grouping,
            supplement=extra and replace(extra, loadings=extra.loadings * signs),
            kept_answers=kept and tuple(answers.turned(np.diag(signs)) for answers in kept),
        )

    def refit(self, table: Table | None = None, ndim: int | None = None) -> "Fit":
        """Fit other rows or row weights, with the same columns, settings, groups and rotation.

        A level or a number that does not vary in the new rows keeps its column, with loadings of
        zero. Supplementary variables and flips are not carried over.
        """
        table = self.matrix.table if table is None else table
        side, principal, ndim = remeasure(table), self.principal, ndim or self.principal.ndim
        if self.grouping is None:
            fit = Fit(pcamix(side, principal.weights, ndim, principal.sign), table)
        else:
            axes, grouping = mfamix(side, self.grouping.groups, ndim)
            fit = Fit(axes, table, grouping)
        if (rotation := self.rotation) is None:
            return fit
        dim = min(len(rotation.T), fit.principal.ndim)
        return fit.rotated(dim, rotation.most_sweeps, rotation.tolerance)


def remeasure(table: Table) -> Side:
    """Return C for a table made from a fit's own, with all of that fit's columns."""
    return smaller_side(CodedMatrix(table, learn_coding(table, keep_unused=True)))
