"""Judge solutions of interactive programming problems.

`run`, `stress` and `verify` call the `colloq` command, and give its records as data classes.
`colloq.judge` has the calls of a one-file judge, and `colloq.ray` grades on a cluster.
"""

from ._calls import run, stress, verify
from ._command import Error, Interrupted
from ._results import Case, Group, Result, Solution
from ._source import REFERENCE, Input, Source

__all__ = [
    "REFERENCE",
    "Case",
    "Error",
    "Group",
    "Input",
    "Interrupted",
    "Result",
    "Solution",
    "Source",
    "run",
    "stress",
    "verify",
]
