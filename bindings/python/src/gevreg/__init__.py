"""Bayesian regression for rare yes/no outcomes on tall tables.

    fit = gevreg.fit("default ~ ns(age, 4) + (1 | branch)", loans, holdout=0.3)
    fit.summary, fit.evaluate(), fit.predict(applicants)

The package runs the gevreg program, and holds no statistics of its own. A keyword argument is the flag of the same name.
"""

from gevreg._commands import compare, demo, fit, inspect, mix, simulate, spec, validate
from gevreg._fit import Fit, Validation, load
from gevreg._notices import DiagnosticWarning, DriftWarning, GevregError, GevregWarning, Notice
from gevreg._result import Result

__all__ = [
    "DiagnosticWarning",
    "DriftWarning",
    "Fit",
    "GevregError",
    "GevregWarning",
    "Notice",
    "Result",
    "Validation",
    "compare",
    "demo",
    "fit",
    "inspect",
    "load",
    "mix",
    "simulate",
    "spec",
    "validate",
]
