"""Solves puzzles on grids exactly, and shows that the answer is right.

>>> import gridproof as gp
>>> answer = gp.Model("lights").solve(["####", "..##", "#...", "##.."])
>>> answer.value, answer.status, answer.crosscheck
(3, 'optimal', 'agreed')
"""

from . import _native, engines
from ._boards import Board
from ._errors import BoardError, CheckError, Error, GridproofWarning, InputError, Interrupted, ModelError, UnprovedError
from ._evidence import Explanation, Judgement, RuleInstance, Violation
from ._experiments import Results, run_experiment
from ._model import Model, models
from ._options import Options, Work
from ._progress import Progress
from ._solutions import Answer, Certificate, EngineReport, Placement, Solution, TracePoint, WorkReport
from ._tables import Table, Term
from ._tallies import Common, Listing, Tally, TallyReport

__version__: str = _native.VERSION

__all__ = [
    "Answer",
    "Board",
    "BoardError",
    "Certificate",
    "CheckError",
    "Common",
    "EngineReport",
    "Error",
    "Explanation",
    "GridproofWarning",
    "InputError",
    "Interrupted",
    "Judgement",
    "Listing",
    "Model",
    "ModelError",
    "Options",
    "Placement",
    "Progress",
    "Results",
    "RuleInstance",
    "Solution",
    "Table",
    "Tally",
    "TallyReport",
    "Term",
    "TracePoint",
    "UnprovedError",
    "Violation",
    "Work",
    "WorkReport",
    "engines",
    "models",
    "run_experiment",
]

# Pickles and tracebacks name a class by its module, and only this one is here to stay.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
