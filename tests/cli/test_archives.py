"""FILE:NAME, folders, raw files, `save NAME=T` and `convert`, with a daemon and without."""

import json

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file


@pytest.fixture
def here(sh):
    (sh.folder / "model").mkdir()
    weights = {"w": np.array([0.5, 1e5], "f4"), "conv/kernel:0": np.array([7])}
    save_file(weights, sh.folder / "model/part.safetensors")
    index = {"weight_map": dict.fromkeys(weights, "part.safetensors")}
    (sh.folder / "model/model.safetensors.index.json").write_text(json.dumps(index))
    (sh.folder / "m.safetensors").symlink_to("model/part.safetensors")
    return sh


def saved(place, name):
    return {key: array.tolist() for key, array in load_file(place.folder / name).items()}


@pytest.mark.parametrize("ending", ["--print", "| torch value"])
def test_a_named_tensor_is_an_operand(here, ending):
    for start in (
        "torch neg m.safetensors:conv/kernel:0",
        "torch neg model:conv/kernel:0",
        "cd model; torch neg .:conv/kernel:0",
        "cp m.safetensors 12:30; torch neg 12:30:conv/kernel:0",
        "gzip -c <m.safetensors | torch neg -:conv/kernel:0",
        "cat m.safetensors | torch neg /dev/stdin:conv/kernel:0",
        "torch neg <(cat m.safetensors):conv/kernel:0",
        "echo model:conv/kernel:0 | torch neg",
    ):
        assert here.out(f"{start} {ending}") == "[-7]", start
    assert here.has_daemon() == (ending != "--print")


def test_wrong_names(here):
    assert "holds 2 tensors" in here.error("torch value m.safetensors")
    assert "no tensor is named 'x'" in here.error("torch value m.safetensors:x")
    assert "12:30.npy: cannot open: No such file" in here.error("torch value 12:30.npy")
    assert "exclude each other" in here.error("torch load x --header --no-header --print")


def test_raw(sh):
    (sh.folder / "x.bin").write_bytes(b"\x1f\x8b\x08" + np.arange(6, dtype="i2").tobytes())
    load = "torch load x.bin --raw int16 --print"
    assert sh.out(f"{load} --offset 3 --shape -1,3") == "[[0,1,2],[3,4,5]]"
    assert sh.out("tail -c 4 x.bin | torch load - --raw int16 --dtype float --print") == "[4.0,5.0]"
    assert "15 bytes of data do not divide" in sh.error(load)
    assert "cut short" in sh.error(f"{load} --shape 8")
    assert "past its 15 bytes" in sh.error(f"{load} --offset 16")
    assert "go with raw" in sh.error("torch load x.bin --shape 2 --print")


def test_save_several(here):
    here.out("torch save a=m.safetensors:w b/c='[1,2]' d=3 x.safetensors")
    assert saved(here, "x.safetensors") == {"a": [0.5, 1e5], "b/c": [1, 2], "d": 3}
    assert not here.has_daemon()
    here.out("torch tensor 1 | torch save a=- b=$(torch tensor 2) x.safetensors")
    assert saved(here, "x.safetensors") == {"a": 1, "b": 2}
    assert len(here.handles()) == 1
    here.out("printf '%s\\n' p=4 q=$(torch tensor 5) | torch save x.safetensors")
    assert saved(here, "x.safetensors") == {"p": 4, "q": 5}
    assert "named 'a'" in here.error("torch save a=1 a=2 x.safetensors")
    assert "NAME=T" in here.error("torch save a=1 2 x.safetensors")
    assert "expected 2 piped" in here.error("echo 1 | torch save a=- b=- x.safetensors")
    assert "holds one tensor" in here.error("torch save a=1 b=2 x.npy")
    assert saved(here, "x.safetensors") == {"p": 4, "q": 5}


def test_a_file_with_an_equals_sign_is_still_a_file(sh):
    sh.out("torch save 1 a=b.npy; torch save 2 b.npy; torch save a=b.npy x.safetensors")
    assert saved(sh, "x.safetensors") == {"tensor": 1}
    sh.out("torch save n=a=b.npy a=./b.npy x.safetensors")
    assert saved(sh, "x.safetensors") == {"n": 1, "a": 2}
    sh.out("torch save w=3 v=4 a=b:c.npz; torch save a=b:c.npz:v x.safetensors")
    assert saved(sh, "x.safetensors") == {"tensor": 4}


def test_convert(here):
    done = here.run("torch convert model x.safetensors --dtype half")
    assert (done.returncode, done.stdout) == (0, "")
    assert "warning: w: 1 value too large for float16" in done.stderr
    assert saved(here, "x.safetensors") == {"w": [0.5, np.inf], "conv/kernel:0": [7]}
    here.out("cat m.safetensors | torch convert - - --match 'w*' --format npy >w.npy")
    assert np.load(here.folder / "w.npy").tolist() == [0.5, 1e5]
    assert "floating" in here.error("torch convert model x.safetensors --dtype int8")
    assert not here.has_daemon()
