"""Principal components, varimax rotation and multiple factor analysis of mixed data."""

from pcamixdata.errors import (
    ConvergenceWarning,
    InputError,
    MissingExtraError,
    UnknownLevelWarning,
)
from pcamixdata.io.datasets import load_gironde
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
from pcamixdata.results.analysis import PCAmixResult, PCArotResult, Result
from pcamixdata.results.grouped import MFAmixResult
from pcamixdata.results.summaries import summary
from pcamixdata.explore.associations import cormix
from pcamixdata.explore.power import YeoJohnson, yeojohnson
from pcamixdata.explore.regression import linfit
from pcamixdata.interpret.clustering import kmeans
from pcamixdata.interpret.description import dimdesc
from pcamixdata.interpret.dimensions import select_ndim
from pcamixdata.interpret.reconstruction import reconstruct
from pcamixdata.plotting.dispatch import plot
from pcamixdata.results.clusters import Clusters
from pcamixdata.results.exploration import Correlations, Line
