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
