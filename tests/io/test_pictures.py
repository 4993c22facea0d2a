"""PNG and JPEG, against Pillow."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import wick
from c_api import to_numpy
from support.seeds import generator_for


def picture(mode, seed="", size=(37, 50)):
    pixels = generator_for(f"picture {seed}").integers(0, 256, (*size, 4), "u1")
    return Image.fromarray(pixels).convert("RGB" if mode == "P" else "RGBA").convert(mode)


@pytest.mark.parametrize(
    ("mode", "loads_as"),
    [("L", "L"), ("LA", "LA"), ("RGB", "RGB"), ("RGBA", "RGBA"), ("P", "RGB"), ("1", "L")],
)
def test_png(tmp_path, mode, loads_as):
    picture(mode).save(tmp_path / "x.png")
    right = np.asarray(Image.open(tmp_path / "x.png").convert(loads_as))
    assert_array_equal(to_numpy(wick.load(tmp_path / "x.png")), right, strict=True)


def test_sixteen_bits_are_widened(tmp_path):
    pixels = generator_for("deep").integers(0, 1 << 16, (9, 11), "u2")
    Image.fromarray(pixels).save(tmp_path / "x.png")
    assert_array_equal(to_numpy(wick.load(tmp_path / "x.png")), pixels.astype("i4"), strict=True)


@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("options", [{}, {"progressive": True, "subsampling": 0}])
def test_jpeg(tmp_path, mode, options):
    picture(mode).save(tmp_path / "x.jpg", **options)
    right = np.asarray(Image.open(tmp_path / "x.jpg"))
    assert_array_equal(to_numpy(wick.load(tmp_path / "x.jpg")), right, strict=True)


@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_a_pattern_is_a_stack(tmp_path, mode):
    for i in range(12):
        picture(mode, i).save(tmp_path / f"{i}.png")
    right = np.stack([picture(mode, i) for i in range(12)])
    assert_array_equal(to_numpy(wick.load(tmp_path / "*.png", cat=0)), right, strict=True)
    picture(mode, size=(5, 5)).save(tmp_path / "12.png")
    with pytest.raises(wick.Error, match=r"12\.png: shape"):
        wick.load(tmp_path / "*.png", cat=0)


@pytest.mark.parametrize("name", ["x.png", "x.jpg"])
def test_a_picture_that_is_cut_short_is_not_made_up(tmp_path, name):
    picture("RGB").save(tmp_path / name)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-200])
    with pytest.raises(wick.Error, match=f"{name}: a .*(PNG|JPEG)"):
        to_numpy(wick.load(tmp_path / name))


def test_cmyk_is_refused(tmp_path):
    picture("CMYK").save(tmp_path / "x.jpg")
    with pytest.raises(wick.Error, match="CMYK"):
        wick.load(tmp_path / "x.jpg")
