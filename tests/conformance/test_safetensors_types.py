"""The stored types that NumPy lacks, and sharded pickles, against PyTorch."""

import json

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

import c_api
import wick
from c_api import to_numpy


@pytest.mark.parametrize("dtype", [torch.float8_e4m3fn, torch.float8_e5m2])
def test_every_float8(tmp_path, dtype):
    values = torch.arange(256, dtype=torch.uint8).view(dtype)
    save_file({"w": values}, tmp_path / "x.safetensors")
    got, expected = to_numpy(wick.load(tmp_path / "x.safetensors")), values.float().numpy()
    assert got.dtype == np.float32
    np.testing.assert_array_equal(got, expected)
    numbers = ~np.isnan(expected)
    np.testing.assert_array_equal(np.signbit(got[numbers]), np.signbit(expected[numbers]))


def test_bfloat16_both_ways(tmp_path):
    path = tmp_path / "x.safetensors"
    values = torch.randn(1000, generator=torch.Generator().manual_seed(0))
    save_file({"single": values, "brain": values.bfloat16()}, path)
    c_api.Archive.open(path).save(path, dtype="bfloat16")
    for name in ("single", "brain"):
        tensor = load_file(path)[name]
        assert tensor.dtype == torch.bfloat16
        assert torch.equal(tensor, values.bfloat16())


def test_shards_that_pytorch_saved(tmp_path):
    weights = {"a": torch.arange(6.0).reshape(2, 3).T, "b": torch.arange(4)}
    for name, tensor in weights.items():
        torch.save({name: tensor}, tmp_path / f"{name}.bin")
    index = {"weight_map": {name: f"{name}.bin" for name in weights}}
    (tmp_path / "pytorch_model.bin.index.json").write_text(json.dumps(index))
    archive = c_api.Archive.open(tmp_path)
    assert list(archive) == list(weights)
    for name, tensor in weights.items():
        np.testing.assert_array_equal(to_numpy(archive[name]), tensor.numpy(), strict=True)
