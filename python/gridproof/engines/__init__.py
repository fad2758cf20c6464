"""Engines that are written in Python. They join the race and the cross-check like any other.

Subclass `Engine`, and pass an instance as `engine=`, alone or in a list such as `["auto", mine]`.
"""

from ._cpsat import CpSat
from ._interface import Engine, Outcome, Request, built_in
from ._program import Graph, Program, Row

__all__ = ["CpSat", "Engine", "Graph", "Outcome", "Program", "Request", "Row", "built_in"]

for _class in (CpSat, Engine, Graph, Outcome, Program, Request, Row):
    _class.__module__ = __name__
