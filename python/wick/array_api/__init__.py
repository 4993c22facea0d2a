"""The Python array API standard on Wick's kernels, with NumPy's defaults.

>>> import wick.array_api as xp
>>> x = xp.arange(4.0)
>>> x[x > 1] = 0
>>> float(xp.sum(x))
1.0
"""

# ruff: noqa: F403
from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi

from wick.array_api import linalg as linalg
from wick.array_api._array import VERSIONS as _VERSIONS
from wick.array_api._array import Array as Array
from wick.array_api._creation import *
from wick.array_api._dtypes import *
from wick.array_api._elementwise import *
from wick.array_api._extras import *
from wick.array_api._info import __array_namespace_info__ as __array_namespace_info__
from wick.array_api._order import *
from wick.array_api._shapes import *
from wick.array_api._statistics import *
from wick.array_api.linalg import matmul as matmul
from wick.array_api.linalg import tensordot as tensordot
from wick.array_api.linalg import vecdot as vecdot

__array_api_version__ = _VERSIONS[-1]
newaxis = None
