"""Hypothesis strategies. A property test draws an operand and has NumPy give the answer:

@given(operands(), st.data())
def test_flip(x, data):
    dim = data.draw(dim_of(x))
    check("flip", x, dim, expect=np.flip(x.exact, dim), result_dtype=x.dtype)
"""

from hypothesis import strategies as st

from c_api.abi import DTYPES
from support.operands import FILLS, LAYOUTS, sample

# On both sides of the widths of vectors, of unrolled loops and of tiles.
EDGES = (1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 129, 255, 257)

# Several tasks' worth, in each form that has a loop of its own.
LARGE_SHAPES = st.one_of(
    st.tuples(st.integers(66_000, 300_000)),
    st.tuples(st.integers(260, 520), st.integers(260, 520)),
    st.tuples(st.integers(30_000, 50_000), st.integers(2, 9)),  # tall
    st.tuples(st.integers(2, 5), st.integers(30_000, 70_000)),  # wide
    st.tuples(st.integers(17, 40), st.integers(4_000, 9_000)),
    st.tuples(st.integers(4_000, 9_000), st.integers(17, 40)),
    st.tuples(st.integers(30, 70), st.integers(30, 70), st.integers(30, 70)),
    st.permutations([3, 5, 7, 1031]).map(tuple),
)


def shapes(min_dims=0, min_size=0):
    """Small shapes, shapes at the edges of vectors, and shapes that are split among threads."""
    small = st.lists(st.integers(min_size, 6), min_size=min_dims, max_size=5)
    edges = st.lists(st.sampled_from(EDGES), min_size=max(min_dims, 1), max_size=max(min_dims, 2))
    large = LARGE_SHAPES.filter(lambda shape: len(shape) >= min_dims)
    # Not one_of, which would flatten the choices and so make most shapes large.
    return st.sampled_from([small, edges, large]).flatmap(lambda chosen: chosen.map(tuple))


def operands(dtypes=DTYPES, *, fills=FILLS, shape=None, min_dims=0, min_size=0):
    """Operands in every layout. `shape` is a tuple or a strategy."""
    if shape is None:
        shape = shapes(min_dims, min_size)
    return st.builds(
        sample,
        st.just(shape) if isinstance(shape, tuple) else shape,
        st.sampled_from(dtypes),
        st.sampled_from(("dense", *LAYOUTS)),
        st.sampled_from(fills),
        st.integers(0, 2**16),
    )


def dim_of(x):
    """One dim, counted from either end. `x` must have one."""
    return st.integers(-x.ndim, x.ndim - 1)


def dims_of(x):
    """Some distinct dims in any order, or None for all."""
    if x.ndim == 0:
        return st.none()
    return st.none() | st.lists(dim_of(x), min_size=1, unique_by=lambda dim: dim % x.ndim)


@st.composite
def broadcastable(draw, shape):
    """A shape that broadcasts to `shape`: often the same one."""
    if draw(st.booleans()):
        return shape
    return tuple(draw(st.sampled_from([n, 1])) for n in shape[draw(st.integers(0, len(shape))) :])
