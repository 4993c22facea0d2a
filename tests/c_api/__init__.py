"""Through ctypes, what the C interface has and the package has not: symbolic sizes, functions as
files, modules, scopes, the runtime's settings and all the options of archives.

It takes and gives the package's tensors, and both are on the one libwick.so of WICK_BUILD.
"""

from c_api.abi import Status, last_error, last_status, lib
from c_api.archives import Archive, Entry, load
from c_api.calls import Call, call
from c_api.deferring import compute, explain, fusing, residence, set_fusion
from c_api.functions import Function
from c_api.runtime import available_isas, memory_budget, memory_used, trim_memory, using
from c_api.symbols import Layout, check_guards, guards, layout, meta, sym
from c_api.tensors import from_numpy, to_numpy

__all__ = [
    "Archive",
    "Call",
    "Entry",
    "Function",
    "Layout",
    "Status",
    "available_isas",
    "call",
    "check_guards",
    "compute",
    "explain",
    "from_numpy",
    "fusing",
    "guards",
    "last_error",
    "last_status",
    "layout",
    "lib",
    "load",
    "memory_budget",
    "memory_used",
    "meta",
    "residence",
    "set_fusion",
    "sym",
    "to_numpy",
    "trim_memory",
    "using",
]
