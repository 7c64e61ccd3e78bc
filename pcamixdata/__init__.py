from pcamixdata.io.datasets import load_gironde
from pcamixdata.methods.pcamix import PCAmix
from pcamixdata.methods.pcarot import PCArot
from pcamixdata.methods.mfamix import MFAmix
from pcamixdata.methods.prediction import predict
from pcamixdata.methods.supplementary import supvar
from pcamixdata.methods.recoding import *
from pcamixdata.results.summaries import summary
