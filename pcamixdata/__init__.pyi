from .clustering.clusters import Clusters
from .clustering.kmeans import kmeans
from .errors import (
    ConstantColumnsError,
    ConvergenceWarning,
    InputError,
    MissingExtraError,
    UnknownLevelWarning,
)
from .files.datasets import load_decathlon, load_flower, load_gironde, load_vnf, load_wine
from .files.models import load_model, save_model
from .files.reading import read_chunks, read_table
from .interpret.associations import cormix
from .interpret.description import dimdesc
from .interpret.dimensions import select_ndim
from .interpret.reconstruction import reconstruct
from .interpret.regression import linfit
from .methods.mfamix import MFAmix
from .methods.pcamix import PCAmix
from .methods.pcarot import PCArot
from .methods.prediction import predict
from .methods.recoding import (
    recod,
    recodqual,
    recodquant,
    splitgroups,
    splitmix,
    tab_disjonctif_NA,
)
from .methods.supplementary import supvar
from .plotting.dispatch import plot
from .preparation.power import YeoJohnson, yeojohnson
from .preparation.prepare import Prepared, prepare
from .report.export import write_csv, write_results
from .report.page import write_report
from .results.analysis import PCAmixResult, PCArotResult, Result
from .results.exploration import Correlations, Line
from .results.grouped import MFAmixResult
from .results.summaries import summary

__version__: str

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
    "Prepared",
    "Result",
    "UnknownLevelWarning",
    "YeoJohnson",
    "cormix",
    "dimdesc",
    "kmeans",
    "linfit",
    "load_decathlon",
    "load_flower",
    "load_gironde",
    "load_model",
    "load_vnf",
    "load_wine",
    "plot",
    "predict",
    "prepare",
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
