from .clustering.clusters import Clusters
from .clustering.description import catdes
from .clustering.hcpc import HCPC
from .clustering.kmeans import kmeans
from .clustering.variables.functions import (
    cutreevar,
    hclustvar,
    kmeansvar,
    mixedVarSim,
    selvar,
    stability,
)
from .clustering.variables.results import Stability, VariablePartition, VariableTree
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
from .interpret.bootstrap import Bootstrap, bootstrap
from .interpret.description import dimdesc
from .interpret.dimensions import select_ndim
from .interpret.parallel import ParallelAnalysis, parallel_analysis
from .interpret.presentation import flip, loadings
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
from .methods.summary import summary
from .methods.supplementary import supvar
from .plotting.dispatch import plot
from .preparation.imputation import Imputed, imputeFAMD
from .preparation.imputation_ncp import NcpEstimate, estim_ncpFAMD
from .preparation.power import YeoJohnson, yeojohnson
from .preparation.prepare import Prepared, prepare
from .report.export import write_csv, write_results
from .report.page import write_report
from .results.analysis import PCAmixResult, PCArotResult, Result
from .results.exploration import Correlations, Line
from .results.grouped import MFAmixResult, MFArotResult

__version__: str

__all__ = [
    "HCPC",
    "Bootstrap",
    "Clusters",
    "ConstantColumnsError",
    "ConvergenceWarning",
    "Correlations",
    "Imputed",
    "InputError",
    "Line",
    "MFAmix",
    "MFAmixResult",
    "MFArotResult",
    "MissingExtraError",
    "NcpEstimate",
    "PCAmix",
    "PCAmixResult",
    "PCArot",
    "PCArotResult",
    "ParallelAnalysis",
    "Prepared",
    "Result",
    "Stability",
    "UnknownLevelWarning",
    "VariablePartition",
    "VariableTree",
    "YeoJohnson",
    "bootstrap",
    "catdes",
    "cormix",
    "cutreevar",
    "dimdesc",
    "estim_ncpFAMD",
    "flip",
    "hclustvar",
    "imputeFAMD",
    "kmeans",
    "kmeansvar",
    "linfit",
    "load_decathlon",
    "load_flower",
    "load_gironde",
    "load_model",
    "load_vnf",
    "load_wine",
    "loadings",
    "mixedVarSim",
    "parallel_analysis",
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
    "selvar",
    "splitgroups",
    "splitmix",
    "stability",
    "summary",
    "supvar",
    "tab_disjonctif_NA",
    "write_csv",
    "write_report",
    "write_results",
    "yeojohnson",
]
