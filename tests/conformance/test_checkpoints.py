"""Files that torch.save wrote."""

import argparse
import array
import collections
import dataclasses
import io

import numpy as np
import pytest
import torch
from io_binding import assert_same, load, load_bytes, refusal, sample
from zip_files import entries

from c_api.archives import Archive

WIDENED = {
    torch.uint16: torch.int32,
    torch.uint32: torch.int64,
    torch.uint64: torch.int64,
    torch.float8_e4m3fn: torch.float32,
    torch.float8_e5m2: torch.float32,
}
NATIVE = "bool uint8 int8 int16 int32 int64 float16 float32 float64"
X = torch.arange(24.0).reshape(2, 3, 4)


def saved(value, **options):
    out = io.BytesIO()
    torch.save(value, out, **options)
    return out.getvalue()


def assert_holds(path, expected, warnings=None):
    found = entries(path, warnings)
    assert list(found) == list(expected)
    for name, tensor in expected.items():
        assert_same(
            found[name], tensor.detach().to(WIDENED.get(tensor.dtype, tensor.dtype)).numpy()
        )


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
def test_dtypes_and_views(tmp_path, protocol):
    dtypes = [getattr(torch, name) for name in NATIVE.split()] + list(WIDENED)
    tensors = {str(dtype): X.to(dtype)[1, :, 1:].t() for dtype in dtypes}
    noted = X.clone()
    noted.note = "an attribute"
    tensors |= {
        "whole": X,
        "tied": X,
        "scalar": X[1, 2, 3],
        "empty": X[2:, 3:, 4:],
        "no storage": torch.zeros(0, 3),
        "broadcast": X[0, 0].expand(5, 4),
        "windows": X.flatten().unfold(0, 5, 2),
        "parameter": torch.nn.Parameter(X),
        "buffer": torch.nn.Buffer(X),
        "noted": noted,
    }
    torch.save(tensors, tmp_path / "a.pt", pickle_protocol=protocol)
    assert_holds(tmp_path / "a.pt", tensors)


def test_a_bare_bfloat16_tensor():
    data = saved(X.bfloat16())
    assert load_bytes(data).dtype == "bfloat16"
    assert_same(load_bytes(data, dtype="float32"), X.numpy())


def test_a_training_checkpoint(tmp_path):
    model = torch.nn.Sequential(*(torch.nn.BatchNorm1d(3) for _ in range(20)))
    optimizer = torch.optim.Adam(model.parameters())
    model(X).square().sum().backward()
    optimizer.step()
    state = {"model": model.state_dict(), "optimizer": optimizer.state_dict(), "more": [(X, 1)]}
    state |= {"epoch": 3, "args": argparse.Namespace(lr=0.1), "losses": [0.5] * 2000}
    torch.save(state | {"array": np.zeros(2)}, tmp_path / "a.pth")

    expected = {f"model.{name}": tensor for name, tensor in state["model"].items()}
    for index, moments in state["optimizer"]["state"].items():
        expected |= {f"optimizer.state.{index}.{name}": value for name, value in moments.items()}
    warnings = []
    assert_holds(
        tmp_path / "a.pth", expected | {"more.0.0": X, "array": torch.zeros(2).double()}, warnings
    )
    assert len(warnings) == 1
    assert "epoch (a number), args (a Python object made by argparse.Namespace)" in warnings[0]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: X.to(torch.complex64), "ComplexFloat"),
        (lambda: X.to(torch.uint8).view(torch.bits8), "bits8"),
        (X.to_sparse, "sparse"),
        (lambda: X.to("meta"), "meta tensor"),
        (lambda: torch.quantize_per_tensor(X, 0.1, 0, torch.qint8), "quantized"),
        (X._neg_view, "negated"),
        (X.untyped_storage, "bare storage"),
        (lambda: np.array([1j]), "complex"),
        (lambda: np.zeros(1, "i1,i1"), "records"),
        (lambda: np.ma.masked_array([1.0]), "masked"),
        (lambda: array.array("d", [1]), "array module"),
    ],
)
def test_what_is_left_out_is_named(tmp_path, make, cause):
    assert cause in refusal(load_bytes, saved(make()))
    torch.save({"x": X + 1, "odd": [make()]}, tmp_path / "a.pt")
    assert_holds(tmp_path / "a.pt", {"x": X + 1}, [])
    assert cause in refusal(load, f"{tmp_path}/a.pt:odd.0")
    assert cause in refusal(load_bytes, saved({"odd": make()}), warnings=[])


Pair = collections.namedtuple("Pair", "step weight")


@dataclasses.dataclass
class Plain:
    step: int
    weight: object


@dataclasses.dataclass(slots=True)
class Slotted:
    weight: object


class Dotted(dict):
    """Its keys are attributes too, as in EasyDict and the outputs of transformers."""

    def __init__(self, **items):
        super().__init__(items)
        vars(self).update(items)


class Keywords:
    def __new__(cls, **_):
        return super().__new__(cls)

    def __getnewargs_ex__(self):
        return (), {"weight": X}


class Reduced:
    """Pickles as this call, and so stands in for another release or device."""

    def __init__(self, function, *args):
        self.call = function, args

    def __reduce__(self):
        return self.call


def with_attribute(holder, **attributes):
    vars(holder).update(attributes)
    return holder


Y = X + 1
UTILS = torch._utils
HOLDERS = {
    "namedtuple": (Pair(3, X), {"1": X}),
    "dataclass": (Plain(3, [X]), {"weight.0": X}),
    "slots": (Slotted(X), {"weight": X}),
    "namespace": (argparse.Namespace(inner=Plain(3, X)), {"inner.weight": X}),
    "deque": (collections.deque([X, Y], 5), {"0": X, "1": Y}),
    "set": ({X}, {"0": X}),
    "topk": (X.topk(2), dict(zip("01", X.topk(2), strict=True))),
    "dotted": (with_attribute(Dotted(a=X, n=1), b=Y), {"a": X, "b": Y}),
    "attribute": ([with_attribute(torch.nn.Parameter(X), more=Y)], {"0": X, "0.more": Y}),
    "old subclass": (
        [
            Reduced(
                torch._tensor._rebuild_from_type,
                X.__reduce_ex__(2)[0],
                torch.Tensor,
                X.__reduce_ex__(2)[1],
                {"more": Y},
            )
        ],
        {"0": X, "0.more": Y},
    ),
    "xla": (
        [Reduced(UTILS._rebuild_device_tensor_from_cpu_tensor, X, X.dtype, "xla:0", False)],
        {"0": X},
    ),
    "old xla": ([Reduced(UTILS._rebuild_xla_tensor, X.numpy(), X.dtype, "xla:0", False)], {"0": X}),
}


@pytest.mark.parametrize("protocol", [2, 5])
@pytest.mark.parametrize("kind", HOLDERS)
def test_whatever_leads_to_a_tensor_is_walked(tmp_path, kind, protocol):
    holder, expected = HOLDERS[kind]
    torch.save(holder, tmp_path / "a.pt", pickle_protocol=protocol)
    assert_holds(tmp_path / "a.pt", expected, [])
    torch.save({"in": holder}, tmp_path / "a.pt", pickle_protocol=protocol)
    assert_holds(tmp_path / "a.pt", {f"in.{name}": x for name, x in expected.items()}, [])


def test_keywords_and_an_object_that_holds_itself(tmp_path):
    loop = Plain(3, Y)
    loop.step = loop
    torch.save({"new": Keywords(), "loop": loop}, tmp_path / "a.pt", pickle_protocol=4)
    assert_holds(tmp_path / "a.pt", {"new.1.weight": X, "loop.weight": Y}, [])


def test_a_tensor_that_is_only_a_key_fails_a_strict_reader(tmp_path):
    torch.save({"x": X, "state": {X: Y}}, tmp_path / "a.pt")
    assert list(Archive.open(tmp_path / "a.pt", strict=True)) == ["x", "state.#0"]
    torch.save({"state": {X: Y}}, tmp_path / "a.pt")
    assert "no name leads to" in refusal(Archive.open, tmp_path / "a.pt", strict=True)


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
def test_numpy_arrays(tmp_path, protocol):
    arrays = {dtype: sample(dtype, (2, 3, 4)) for dtype in NATIVE.split()}
    x = arrays["float64"]
    arrays |= {"again": x, "fortran": x.T, "permuted": x.transpose(1, 2, 0), "gaps": x[:, ::2]}
    arrays |= {"empty": x[:0], "0-d": np.array(2.5), "byte": np.uint8([7]), "same": np.uint8([7])}
    others = {"swapped": x.astype(">f8"), "words": np.array(["a"]), "loss": np.float64(1)}
    torch.save(arrays | others, tmp_path / "a.pt", pickle_protocol=protocol)
    warnings = []
    found = entries(tmp_path / "a.pt", warnings)
    assert list(found) == [*arrays, "swapped"]
    for name, tensor in found.items():
        assert_same(tensor, arrays.get(name, x))
    assert warnings[0].endswith("left out words (an array of strings), loss (a NumPy scalar)")
    assert_same(load_bytes(saved(x, pickle_protocol=protocol)), x)


def test_a_file_saved_without_checksums():
    torch.serialization.set_crc32_options(False)
    try:
        assert_same(load_bytes(saved(X)), X.numpy())
    finally:
        torch.serialization.set_crc32_options(True)


def test_every_proper_prefix_fails():
    data = saved({"x": X})
    for length in range(len(data)):
        message = refusal(load_bytes, data[:length], "a.pt")
        assert length < 4 or "cut short" in message
