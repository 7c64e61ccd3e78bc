"""Principal components, varimax rotation and multiple factor analysis of mixed data."""

from pcamixdata.errors import (
    ConstantColumnsError,
    ConvergenceWarning,
    InputError,
    MissingExtraError,
    UnknownLevelWarning,
)
from pcamixdata.explore.associations import cormix
from pcamixdata.explore.power import YeoJohnson, yeojohnson
from pcamixdata.explore.regression import linfit
from pcamixdata.interpret.clustering import kmeans
from pcamixdata.interpret.description import dimdesc
from pcamixdata.interpret.dimensions import select_ndim
from pcamixdata.interpret.reconstruction import reconstruct
from pcamixdata.io.datasets import load_gironde
from pcamixdata.io.export import write_csv, write_results
from pcamixdata.io.models import load_model, save_model
from pcamixdata.io.reading import read_chunks, read_table
from pcamixdata.io.report.page import write_report
from pcamixdata.methods.mfamix import MFAmix
from pcamixdata.methods.pcamix import PCAmix
from pcamixdata.methods.pcarot import PCArot
from pcamixdata.methods.prediction import predict
from pcamixdata.methods.recoding import (
    recod,
    recodqual,
    recodquant,
    splitgroups,
    splitmix,
    tab_disjonctif_NA,
)
from pcamixdata.methods.supplementary import supvar
from pcamixdata.plotting.dispatch import plot
from pcamixdata.results.analysis import PCAmixResult, PCArotResult, Result
from pcamixdata.results.clusters import Clusters
from pcamixdata.results.exploration import Correlations, Line
from pcamixdata.results.grouped import MFAmixResult
from pcamixdata.results.summaries import summary

__all__ = [
    "Clusters",
    "ConstantColumnsError",
    "ConvergenceWarning",
    "Correlations",
    "InputError",
    "Line",
    "MFAmix",
    "MFAmixResult",
    "MissingExtraError",
    "PCAmix",
    "PCAmixResult",
    "PCArot",
    "PCArotResult",
    "Result",
    "UnknownLevelWarning",
    "YeoJohnson",
    "cormix",
    "dimdesc",
    "kmeans",
    "linfit",
    "load_gironde",
    "load_model",
    "plot",
    "predict",
    "read_chunks",
    "read_table",
    "recod",
    "recodqual",
    "recodquant",
    "reconstruct",
    "save_model",
    "select_ndim",
    "splitgroups",
    "splitmix",
    "summary",
    "supvar",
    "tab_disjonctif_NA",
    "write_csv",
    "write_report",
    "write_results",
    "yeojohnson",
]
