"""Files that torch.save wrote."""

import argparse
import io

import numpy as np
import pytest
import torch
from io_binding import assert_same, load, load_bytes, refusal
from zip_files import entries

WIDENED = {
    torch.uint16: torch.int32,
    torch.uint32: torch.int64,
    torch.uint64: torch.int64,
    torch.float8_e4m3fn: torch.float16,
    torch.float8_e5m2: torch.float16,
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
    assert_holds(tmp_path / "a.pth", expected | {"more.0.0": X}, warnings)
    assert len(warnings) == 1
    assert "epoch (a number), args (a Python object made by argparse.Namespace)" in warnings[0]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: X.to(torch.complex64), "ComplexFloat"),
        (lambda: X.to(torch.float8_e4m3fnuz), "float8_e4m3fnuz"),
        (X.to_sparse, "sparse"),
        (lambda: X.to("meta"), "meta tensor"),
        (lambda: torch.quantize_per_tensor(X, 0.1, 0, torch.qint8), "quantized"),
        (X._neg_view, "negated"),
        (X.untyped_storage, "bare storage"),
        (lambda: torch.nn.Linear(2, 2), "state_dict()"),
    ],
)
def test_what_is_left_out_is_named(tmp_path, make, cause):
    assert cause in refusal(load_bytes, saved(make()))
    torch.save({"x": X + 1, "odd": [make()]}, tmp_path / "a.pt")
    assert_holds(tmp_path / "a.pt", {"x": X + 1}, [])
    assert cause in refusal(load, f"{tmp_path}/a.pt:odd.0")


@pytest.mark.filterwarnings("ignore")
def test_the_old_format_is_refused_by_name():
    for protocol in (2, 4):
        old = saved(X, _use_new_zipfile_serialization=False, pickle_protocol=protocol)
        assert "pre-zip" in refusal(load_bytes, old)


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
