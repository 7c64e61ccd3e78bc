"""The result of `PCAmix`, `PCArot` or `MFAmix`, as a model file holds it."""

from typing import Literal, Self

import numpy as np
from msgspec import Struct, field

from pcamixdata.clustering.clusters import Clusters
from pcamixdata.core.answers import Answers
from pcamixdata.core.coding import Coding
from pcamixdata.core.fit import Fit, Supplement
from pcamixdata.core.mfa import Grouping
from pcamixdata.core.pcamix import Axes
from pcamixdata.core.rotation import MOST_SWEEPS, TOLERANCE, Rotation
from pcamixdata.files.models.axes import (
    StoredAxes,
    StoredCoding,
    StoredGroup,
    restore_groups,
    store_groups,
)
from pcamixdata.files.models.clusters import StoredClusters
from pcamixdata.files.models.fields import (
    Count,
    Matrix,
    NotNegative,
    PartlyKnown,
    as_array,
    is_close,
    require,
    with_nulls,
)
from pcamixdata.files.models.preparation import StoredPreparation
from pcamixdata.results.analysis import Result
from pcamixdata.results.grouped import result_class


class StoredRotation(Struct):
    matrix: Matrix
    angle: float | None
    sweeps: Count
    converged: bool
    most_sweeps: Count = MOST_SWEEPS
    tolerance: NotNegative = TOLERANCE

    @classmethod
    def of(cls, own: Rotation) -> Self:
        return cls(
            own.T.tolist(), own.theta, own.sweeps, own.converged, own.most_sweeps, own.tolerance
        )

    def restore(self, principal: Axes) -> Rotation:
        dim = len(self.matrix)
        require(2 <= dim <= principal.ndim, "it rotates axes that it does not have")
        T = as_array("matrix", self.matrix, dim, dim)
        require(is_close(T.T @ T, np.eye(dim)), "its rotation is not orthogonal")
        return Rotation(
            T, self.angle, self.sweeps, self.converged, self.most_sweeps, self.tolerance
        )


class StoredGrouping(Struct):
    groups: list[StoredGroup]
    ndim: Count
    Lg: Matrix
    partial_covariances: list[PartlyKnown] | None = None
    partial_variances: Matrix | None = None  # version 1 has these instead

    @classmethod
    def of(cls, own: Grouping) -> Self:
        covariances = with_nulls(own.partial_covariances)
        return cls(store_groups(own.separate), own.ndim, own.Lg.tolist(), covariances)

    def restore(self, principal: Axes) -> Grouping:
        count, ndim = len(self.groups), principal.ndim
        if self.partial_covariances is None:
            variances = as_array("partial_variances", self.partial_variances or [], count, ndim)
            diagonal = np.where(np.eye(ndim), 1 / principal.variances, np.nan)
            covariances = variances[:, :, None] * diagonal
        else:
            stored = self.partial_covariances
            covariances = as_array("covariances", stored, count, ndim, ndim, partly_known=True)
        separate = restore_groups(self.groups, principal.coding)
        return Grouping(separate, self.ndim, as_array("Lg", self.Lg, count, count), covariances)


class StoredSupplement(Struct):
    rename_level: bool
    variables: StoredCoding
    loadings: Matrix
    groups: list[StoredGroup]

    @classmethod
    def of(cls, own: Supplement, rename_level: bool) -> Self:
        coding = StoredCoding.of(own.coding)
        return cls(rename_level, coding, own.loadings.tolist(), store_groups(own.separate))

    def restore(self, principal: Axes) -> Supplement:
        coding = self.variables.restore()
        loadings = as_array("loadings", self.loadings, coding.n_columns, principal.ndim)
        separate = restore_groups(self.groups, coding) if self.groups else {}
        return Supplement(coding, None, loadings, separate)


class StoredAnswers(Struct):
    """The axes among the rows where each incomplete variable is present, which `dimdesc` needs."""

    shares: list[NotNegative]
    sizes: list[NotNegative]
    means: PartlyKnown
    covariances: list[Matrix]
    # The variables before imputation, if there was any.
    variables: StoredCoding | None
    loadings: Matrix | None

    @classmethod
    def of(cls, own: Answers, fitted: Coding) -> Self:
        is_imputed = own.coding is not fitted
        return cls(
            shares=own.shares.tolist(),
            sizes=own.sizes.tolist(),
            means=with_nulls(own.means),
            covariances=own.covariances.tolist(),
            variables=StoredCoding.of(own.coding) if is_imputed else None,
            loadings=own.loadings.tolist() if is_imputed else None,
        )

    def restore(self, fitted: Axes | Supplement) -> Answers:
        coding, loadings = fitted.coding, fitted.loadings
        if self.variables is not None:
            coding = self.variables.restore(may_be_constant=True)
            require(coding.variables == fitted.coding.variables, "it answers for other variables")
            loadings = as_array("loadings", self.loadings or [], *loadings.shape)
        count, ndim = len(coding.missing), loadings.shape[1]
        return Answers(
            coding,
            loadings,
            shares=as_array("shares", self.shares, count),
            sizes=as_array("sizes", self.sizes, count),
            means=as_array("means", self.means, count, ndim, partly_known=True),
            covariances=as_array("covariances", self.covariances, count, ndim, ndim),
        )


class StoredAnalysis(Struct):
    method: Literal["PCAmix", "PCArot", "MFAmix"]
    rename_level: bool
    variables: StoredCoding
    axes: StoredAxes
    rotation: StoredRotation | None
    grouping: StoredGrouping | None
    supplementary: StoredSupplement | None
    # Version 1 lacks these.
    answers: list[StoredAnswers] | None = None
    preparation: StoredPreparation = field(default_factory=StoredPreparation)
    clusters: StoredClusters | None = None

    @classmethod
    def of(cls, res: Result, clusters: Clusters | None) -> Self:
        fit, extra = res.fit, res.fit.supplement
        families = zip(fit.principal_answers, res.families, strict=True)
        return cls(
            method="PCArot" if fit.rotation else "MFAmix" if fit.grouping else "PCAmix",
            rename_level=res.rename_level,
            variables=StoredCoding.of(fit.coding),
            axes=StoredAxes.of(fit.principal),
            rotation=StoredRotation.of(fit.rotation) if fit.rotation else None,
            grouping=StoredGrouping.of(fit.grouping) if fit.grouping else None,
            supplementary=StoredSupplement.of(extra, res.rename_level_sup) if extra else None,
            answers=[StoredAnswers.of(answers, family.coding) for answers, family in families],
            preparation=StoredPreparation.of(res.preparation),
            clusters=None if clusters is None else StoredClusters.of(clusters),
        )

    def restore(self) -> Result:
        principal = self.axes.restore(self.variables.restore())
        extra = self.supplementary.restore(principal) if self.supplementary else None
        answers = None
        if self.answers is not None:
            families: list[Axes | Supplement] = [principal, extra] if extra else [principal]
            require(len(self.answers) == len(families), "it has too many or too few answers")
            answers = tuple(map(StoredAnswers.restore, self.answers, families))
        fit = Fit(
            principal,
            table=None,
            grouping=self.grouping.restore(principal) if self.grouping else None,
            rotation=self.rotation.restore(principal) if self.rotation else None,
            supplement=extra,
            kept_answers=answers,
        )
        return result_class(fit)(
            fit,
            rename_level=self.rename_level,
            rename_level_sup=bool(self.supplementary and self.supplementary.rename_level),
            preparation=self.preparation.restore(principal.coding),
        )
