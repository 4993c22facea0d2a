"""PyTorch's tensor ops on Wick's kernels, for NumPy arrays, PyTorch tensors and lists.

    >>> import numpy, wick
    >>> numpy.asarray(wick.std(numpy.array([[1.0, 2.0], [3.0, 6.0], [5.0, 10.0]]), dim=0))
    array([2., 4.])

Arrays go in and come out without a copy, and ops release the GIL.
"""

from wick import _core
from wick._core import Generator as Generator
from wick._errors import Error as Error
from wick._errors import make_error as _make_error
from wick._files import Archive as Archive
from wick._files import load as load
from wick._files import load_all as load_all
from wick._files import load_keys as load_keys
from wick._files import save as save
from wick._operands import convert as _convert
from wick._operands import convert_out as _convert_out
from wick._operands import from_dlpack as from_dlpack
from wick._operands import tensor as tensor
from wick._ops import *  # noqa: F403
from wick._plans import eval as eval
from wick._plans import fuse as fuse
from wick._settings import manual_seed as manual_seed
from wick._settings import no_grad as no_grad
from wick._settings import set_threads as set_threads
from wick._tensor import Tensor as Tensor
from wick._types import DType as DType
from wick._types import TensorLike as TensorLike

__version__: str = _core.VERSION

_core.bind(Tensor, _make_error, _convert, _convert_out)
