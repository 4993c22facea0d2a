"""NetCDF, HDF5 and Zarr, against xarray, netCDF4, h5py and zarr."""

import itertools
import json
import os
import re
import subprocess
import warnings
from pathlib import Path

import cftime
import h5py
import netCDF4
import numcodecs
import numpy as np
import pytest
import xarray as xr
import zarr
from numpy.testing import assert_allclose, assert_array_equal
from stored import INTEGERS, WIDENED
from weather import weather
from zarr import codecs

import c_api
import wick
from c_api import Archive, from_numpy, to_numpy
from support.seeds import chooser, generator_for

DTYPES = ["bool", *INTEGERS, "float16", "float32", "float64"]
NETCDF = ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA", "NETCDF4"]
FERRET = sorted(Path("/usr/share/ferret-vis/data").glob("*"))
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")


def load(path, **options):
    return to_numpy(wick.load(path, **options))


def sample(dtype, shape=(7, 5, 6)):
    values = generator_for(f"{dtype} {shape}").uniform(0 if "u" in dtype else -100, 100, shape)
    return values > 0 if dtype == "bool" else values.astype(dtype)


def assert_same(found, expected):
    expected = np.asarray(expected)
    assert found.dtype.name == WIDENED.get(expected.dtype.name, expected.dtype.name)
    assert found.shape == expected.shape
    assert_array_equal(found, expected)


def refusal(path, **options):
    with pytest.raises(wick.Error) as caught:
        load(path, **options)
    return str(caught.value)


def flip(path, offset):
    data = bytearray(Path(path).read_bytes())
    data[offset] ^= 0x55
    Path(path).write_bytes(data)


# ---- HDF5 ----

STORAGE = [
    {},
    {"chunks": (2, 3, 4)},
    {"chunks": (3, 5, 6), "compression": "gzip", "shuffle": True, "fletcher32": True},
    {"chunks": (7, 1, 1), "fletcher32": True, "maxshape": (None, 5, None)},
    {"chunks": (1, 5, 6), "compression": "gzip", "maxshape": (None, 5, 6)},
    {"chunks": (7, 5, 6), "shuffle": True},
]


@pytest.mark.parametrize("libver", ["earliest", ("v110", "v110")])
@pytest.mark.parametrize("order", "<>")
def test_hdf5_types_and_storage(tmp_path, libver, order):
    cases = list(itertools.product(DTYPES, enumerate(STORAGE)))
    with h5py.File(tmp_path / "x.h5", "w", libver=libver, userblock_size=512) as file:
        for dtype, (i, storage) in cases:
            stored = sample(dtype).astype(np.dtype(dtype).newbyteorder(order))
            file.create_dataset(f"{dtype}/way{i}", data=stored, **storage)
    archive = Archive.open(tmp_path / "x.h5")
    assert len(archive) == len(cases)
    for dtype, (i, _) in cases:
        assert_same(to_numpy(archive[f"{dtype}/way{i}"]), sample(dtype))
    assert {entry.stored_as for entry in archive.entries} == set(DTYPES)


def test_hdf5_odd_arrays(tmp_path):
    with h5py.File(tmp_path / "x.h5", "w") as file:
        file["scalar"], file["empty"] = 2.5, np.zeros((0, 3), "i2")
        file.create_dataset("unwritten", (4, 3), ">i4", fillvalue=7)
        sparse = file.create_dataset("sparse", (9, 9), "f4", chunks=(2, 2), fillvalue=-1)
        sparse[4, 4] = 3
        creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        creation.set_layout(h5py.h5d.COMPACT)
        file.create_dataset("compact", data=sample("int16"), dcpl=creation)
        file["soft"] = h5py.SoftLink("/compact")
        raw = file.create_dataset("raw", (2, 4), "i4", chunks=(1, 4), compression="gzip")
        raw[0] = 1
        raw.id.write_direct_chunk((1, 0), np.arange(4, dtype="i4").tobytes(), filter_mask=1)
    with h5py.File(tmp_path / "x.h5") as file:
        for name, array in file.items():
            assert_same(load(f"{tmp_path}/x.h5:{name}"), array[()])


def test_hdf5_names_what_it_cannot_read_and_lists_the_rest(tmp_path):
    np.arange(4.0).tofile(tmp_path / "outside.bin")
    with h5py.File(tmp_path / "other.h5", "w") as file:
        file["secret"] = np.arange(4.0)
    with h5py.File(tmp_path / "x.h5", "w") as file:
        file["good"], file["words"], file["complex"] = [1, 2], ["a", "b"], np.ones(2, "c8")
        file.create_dataset("lzf", data=np.zeros(999), compression="lzf")
        file.create_dataset("external", (4,), "f8", external=str(tmp_path / "outside.bin"))
        file["link"] = h5py.ExternalLink(tmp_path / "other.h5", "secret")
        file["through"] = h5py.SoftLink("/link")
        layout = h5py.VirtualLayout((4,), "f8")
        layout[:] = h5py.VirtualSource(tmp_path / "other.h5", "secret", (4,))
        file.create_virtual_dataset("virtual", layout)
    assert list(Archive.open(tmp_path / "x.h5")) == ["good"]
    reasons = {"words": "text", "complex": "complex", "lzf": "filter, lzf", "external": "other"}
    reasons |= {"link": "out of the file", "through": "out of the file", "virtual": "other files"}
    for name, reason in reasons.items():
        assert re.search(f"x.h5: '{name}'.*{reason}", refusal(f"{tmp_path}/x.h5:{name}"))
    with pytest.raises(wick.Error, match="cannot be read"):
        Archive.open(tmp_path / "x.h5", strict=True)


@pytest.mark.parametrize("storage", [{"compression": "gzip"}, {"fletcher32": True}])
def test_a_damaged_chunk_is_an_error_only_where_it_is_read(tmp_path, storage):
    values = sample("float32", (8, 40, 40))
    with h5py.File(tmp_path / "x.h5", "w") as file:
        array = file.create_dataset("v", data=values, chunks=(2, 20, 20), **storage)
        place = array.id.get_chunk_info_by_coord((4, 20, 20)).byte_offset
    flip(tmp_path / "x.h5", place + 99)
    assert re.search("x.h5: v: a chunk is damaged", refusal(tmp_path / "x.h5"))
    for dim, start, length in [(0, 0, 4), (0, 6, 2), (1, 3, 17), (2, 19, 1)]:
        part = wick.narrow(wick.load(tmp_path / "x.h5"), dim, start, length)
        right = values.take(range(start, start + length), dim)
        assert_array_equal(to_numpy(wick.mul(part, 1)), right)
        assert_array_equal(to_numpy(wick.amax(wick.neg(part), dim=0)), (-right).max(0))


def test_no_damage_to_hdf5_is_worse_than_an_error(tmp_path):
    weather().to_netcdf(tmp_path / "whole.nc", unlimited_dims="time")
    with h5py.File(tmp_path / "whole.h5", "w") as file:
        file.create_dataset("g/v", data=sample("int16"), chunks=(2, 3, 4)).attrs["units"] = "m"
    choose, refused = chooser("damage"), 0
    for name in ["whole.nc", "whole.h5"] * 12:
        data = bytearray((tmp_path / name).read_bytes())
        for _ in range(30):
            data[choose.randrange(8, len(data))] = choose.choice([0, 1, 128, 255])
        (tmp_path / "x").write_bytes(data[: choose.choice([len(data), len(data), 2000])])
        try:
            for tensor in Archive.open(tmp_path / "x", strict=True).values():
                wick.narrow(wick.flatten(tensor), 0, 0, min(np.prod(tensor.shape, dtype=int), 9))
        except wick.Error as error:
            refused += f"{tmp_path}/x: " in str(error)
    assert refused > 0
    assert_same(load(tmp_path / "whole.h5"), sample("int16"))


# ---- NetCDF and its conventions ----


def assert_like_xarray(path, **options):
    archive = Archive.open(path)
    with xr.open_dataset(path, **options) as dataset:
        assert set(archive) == set(dataset.variables)
        for name, variable in dataset.variables.items():
            values = variable.values
            is_time = values.dtype.kind == "M"
            assert_same(
                to_numpy(archive[name]), values.astype("M8[ns]").view("i8") if is_time else values
            )


@pytest.mark.parametrize("version", NETCDF)
@pytest.mark.parametrize("records", [["i2"], ["i1", "f8", "i2", "f4"], []])
def test_netcdf_records_and_fixed_arrays(tmp_path, version, records):
    wide = ["u1", "u2", "u4", "i8", "u8"] if version in NETCDF[2:] else []
    with netCDF4.Dataset(tmp_path / "x.nc", "w", format=version) as file:
        for name, size in [("t", None), ("y", 3), ("x", 5)]:
            file.createDimension(name, size)
        file.title, file.levels = "odd", [1.5, 2]
        for i, code in enumerate(records):
            file.createVariable(f"r{i}", code, ("t", "y", "x"))[:] = sample(code, (4, 3, 5))
        for code in ["i1", "i2", "i4", "f4", "f8", *wide]:
            file.createVariable(code, code, ("y", "x"))[:] = sample(code, (3, 5))
        file.createVariable("one", "f8")[()] = 4
        file.createVariable("y", "i4", ("x",))[:] = range(5)
    assert_like_xarray(tmp_path / "x.nc")


PACKINGS = [
    ("i2", {"scale_factor": np.float32(0.01), "add_offset": np.float32(273.15), "_FillValue": 5}),
    ("i2", {"scale_factor": 0.01, "add_offset": 273.15, "missing_value": np.int16(5)}),
    ("i2", {"scale_factor": np.float32(0.1)}),
    ("i2", {"add_offset": np.float32(0.1)}),
    ("i4", {"scale_factor": np.float32(0.01), "add_offset": np.float32(1)}),
    ("i1", {"_Unsigned": "true"}),
    ("i1", {"_Unsigned": "true", "_FillValue": -1}),
    ("i2", {"_Unsigned": "true", "scale_factor": np.float32(2), "_FillValue": -1}),
    ("i2", {"_FillValue": 5, "missing_value": np.int16([6, 7])}),
    ("i4", {"_FillValue": 5}),
    ("f4", {"_FillValue": 5, "scale_factor": 0.1}),
    ("f8", {"missing_value": 5.0}),
]


@pytest.mark.parametrize("version", [NETCDF[0], NETCDF[3]])
def test_packing_and_what_convert_keeps_of_it(tmp_path, version):
    with netCDF4.Dataset(tmp_path / "x.nc", "w", format=version) as file:
        file.createDimension("x", 200)
        for i, (code, given) in enumerate(PACKINGS):
            attributes = dict(given)
            fill = attributes.pop("_FillValue", None)
            variable = file.createVariable(f"v{i}", code, ("x",), fill_value=fill)
            variable[:] = np.arange(-100, 100)
            variable.setncatts(attributes)
    assert_like_xarray(tmp_path / "x.nc")
    archive = Archive.open(tmp_path / "x.nc")
    archive.save(tmp_path / "copy.nc")
    archive.save(tmp_path / "copy.zarr")
    with xr.open_dataset(tmp_path / "x.nc", decode_cf=False) as right:
        xr.testing.assert_identical(xr.load_dataset(tmp_path / "copy.nc", decode_cf=False), right)
        xr.testing.assert_equal(xr.load_dataset(tmp_path / "copy.zarr", decode_cf=False), right)
    for name, tensor in Archive.open(tmp_path / "copy.zarr").items():
        assert_allclose(to_numpy(tensor), to_numpy(archive[name]), rtol=1e-6)


def test_a_missing_value_of_another_type_still_matches(tmp_path):
    with h5py.File(tmp_path / "x.h5", "w") as file:
        file["v"], file["w"] = np.float32([1e20, 2]), [-999, 2]
        file["v"].attrs["missing_value"], file["w"].attrs["missing_value"] = 1e20, "-999"
    assert_array_equal(load(f"{tmp_path}/x.h5:v"), [np.nan, 2])
    assert_array_equal(load(f"{tmp_path}/x.h5:w"), [np.nan, 2])


@pytest.mark.parametrize("compression", ["zlib", "zstd", "blosc_lz4", "blosc_zstd"])
def test_netcdf4_compression_and_groups(tmp_path, compression):
    values = np.arange(6000, dtype="f4").reshape(60, 100)
    with netCDF4.Dataset(tmp_path / "x.nc", "w") as file:
        file.createDimension("y", 60)
        group = file.createGroup("inner")
        group.createDimension("x", 100)
        variable = group.createVariable("v", "f4", ("y", "x"), compression, chunksizes=(25, 64))
        variable[:] = values
    assert_same(load(f"{tmp_path}/x.nc:inner/v"), values)


CALENDARS = [
    "standard",
    "proleptic_gregorian",
    "julian",
    "noleap",
    "365_day",
    "all_leap",
    "360_day",
]
CLOCKS = [
    ("days since 1850-1-1", np.arange(0, 60000, 7.25)),
    ("hours since 1-1-1 00:00:0.0", np.arange(13_800_000, 17_700_000, 997.0)),
    ("days since 0001-01-01", np.arange(3000, dtype="i4")),
    ("seconds since 2000-02-28T23:00:00Z", np.arange(-(10**9), 10**9, 999_983)),
    ("minutes since 1992-10-8 15:15:42.5 -06:00", np.arange(-9999, 99999, 13)),
    ("days since 1999-12-30 12:00", np.arange(2000) / 24),
]


@pytest.mark.parametrize("calendar", CALENDARS)
@pytest.mark.parametrize(("units", "ticks"), CLOCKS, ids=range(len(CLOCKS)))
def test_parts_of_times(tmp_path, calendar, units, ticks):
    with netCDF4.Dataset(tmp_path / "x.nc", "w", format=NETCDF[2]) as file:
        file.createDimension("time", len(ticks))
        time = file.createVariable("time", ticks.dtype, ("time",))
        time[:], time.units, time.calendar = ticks, units, calendar
    times = cftime.num2date(ticks, units, calendar)
    for part, field in {"dayofyear": "dayofyr", "hour": "hour"}.items():
        assert_array_equal(load(f"{tmp_path}/x.nc:time.{part}"), [getattr(t, field) for t in times])
    for part in ["year", "month", "day"]:
        assert_array_equal(load(f"{tmp_path}/x.nc:time.{part}"), [getattr(t, part) for t in times])


@pytest.mark.parametrize("path", FERRET, ids=lambda path: path.name)
def test_real_files(path):
    archive = Archive.open(path)
    with xr.open_dataset(path, decode_times=False) as dataset:
        assert set(archive) == set(dataset.variables)
        for entry in archive.entries:
            if entry.stored_as != "time":
                assert_same(to_numpy(archive[entry.name]), dataset[entry.name].values)


def test_a_real_climatology_counts_from_the_year_0():
    path = FERRET[0].with_name("coads_climatology.cdf")
    assert_array_equal(load(f"{path}:TIME.month"), range(1, 13))


@pytest.mark.parametrize(
    "command",
    [
        "cdo -s -f nc4 -z zip_3 copy in.nc out.nc",
        "cdo -s -f nc2 -b F64 setmissval,-99 in.nc out.nc",
        "cdo -s -f nc5 monmean in.nc out.nc",
        "ncks -O -7 -L 1 --cnk_dmn time,9 --cnk_dmn lat,2 in.nc out.nc",
        "ncpdq -O -4 -P all_new in.nc out.nc",
    ],
)
def test_files_from_cdo_and_nco(tmp_path, command):
    encoding = {"sst": {"_FillValue": -999}, "time": {"dtype": "f8"}}
    weather().to_netcdf(tmp_path / "in.nc", unlimited_dims="time", encoding=encoding)
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    assert_like_xarray(tmp_path / "out.nc")


@pytest.mark.parametrize("version", [NETCDF[0], NETCDF[3]])
def test_a_file_that_is_cut_short(tmp_path, version):
    weather().to_netcdf(tmp_path / "x.nc", format=version, unlimited_dims="time")
    os.truncate(tmp_path / "x.nc", os.path.getsize(tmp_path / "x.nc") - 1000)
    assert re.search("x.nc: .*cut short", refusal(f"{tmp_path}/x.nc:sst"))


def test_records_that_were_not_written(tmp_path):
    with netCDF4.Dataset(tmp_path / "x.nc", "w") as file:
        file.createDimension("time", None)
        file.createVariable("time", "f8", ("time",))[:2] = [0, 40]
        file["time"].units = "days since 2000-01-01"
        for name, length in [("short", 1), ("long", 3), ("none", 0)]:
            file.createVariable(name, "f4", ("time",), fill_value=-9, chunksizes=(2,))[:length] = (
                np.ones(length)
            )
    assert_array_equal(load(f"{tmp_path}/x.nc:short"), [1, np.nan, np.nan])
    assert_array_equal(load(f"{tmp_path}/x.nc:none"), [np.nan] * 3)
    assert_array_equal(load(f"{tmp_path}/x.nc:time.month"), [1, 2, np.nan])


def test_coordinates_in_many_chunks_and_groups_with_their_own_dims(tmp_path):
    values = (("t", "x"), np.ones((1100, 2)))
    dataset = xr.Dataset({"v": values, "other": values}, {"place": values, "height": 2.0})
    dataset.to_netcdf(
        tmp_path / "x.nc",
        encoding={name: {"chunksizes": (1, 2)} for name in ["v", "other", "place"]},
    )
    Archive.open(f"{tmp_path}/x.nc:v").save(tmp_path / "y.nc")
    xr.testing.assert_identical(xr.load_dataset(tmp_path / "y.nc"), dataset[["v"]])
    xr.DataTree.from_dict({"a": dataset[["v"]], "b": dataset[["v"]].isel(x=[0])}).to_netcdf(
        tmp_path / "x.nc"
    )
    Archive.open(tmp_path / "x.nc").save(tmp_path / "y.zarr")
    assert xr.open_datatree(tmp_path / "y.zarr", consolidated=False)["b"].sizes == {
        "t": 1100,
        "x": 1,
    }


# ---- Zarr ----

OLD = [
    {"compressors": None},
    {"compressors": numcodecs.Blosc("zstd", shuffle=2), "order": "F"},
    {"compressors": numcodecs.Zlib(), "filters": [numcodecs.Shuffle(2)]},
    {"compressors": numcodecs.GZip(), "chunk_key_encoding": {"name": "v2", "separator": "/"}},
    {"compressors": numcodecs.Zstd()},
]
NEW = [
    {"compressors": None, "filters": [codecs.TransposeCodec(order=(1, 2, 0))]},
    {"compressors": [codecs.GzipCodec(), codecs.Crc32cCodec()]},
    {"compressors": codecs.BloscCodec(), "serializer": codecs.BytesCodec(endian="big")},
    {"chunk_key_encoding": {"name": "default", "separator": "."}},
    {"chunk_key_encoding": {"name": "v2", "separator": "."}},
    {"shards": (6, 4, 4), "filters": [codecs.TransposeCodec(order=(2, 0, 1))]},
    {
        "compressors": None,
        "serializer": codecs.ShardingCodec(chunk_shape=(1, 2, 2), index_location="start"),
    },
]


@pytest.mark.parametrize(("version", "way"), [(2, way) for way in OLD] + [(3, way) for way in NEW])
def test_zarr_storage(tmp_path, version, way):
    group = zarr.open_group(tmp_path / "x.zarr", mode="w", zarr_format=version).create_group("g")
    dtypes = [
        "float32",
        ">i2" if version == 2 else "int16",
        *chooser(str(way.keys())).sample(DTYPES, 2),
    ]
    for i, dtype in enumerate(dtypes):
        array = group.create_array(
            f"a{i}", shape=(7, 5, 6), dtype=dtype, chunks=(3, 2, 4), fill_value=1, **way
        )
        array[2:, 2:] = sample(np.dtype(dtype).name)[2:, 2:]
    for name, array in group.arrays():
        assert_same(load(f"{tmp_path}/x.zarr:g/{name}"), array[:])
        assert_same(load(tmp_path / "x.zarr/g" / name), array[:])


@pytest.mark.parametrize("version", [2, 3])
def test_zarr_fill_values_and_scalars(tmp_path, version):
    group = zarr.open_group(tmp_path / "x.zarr", mode="w", zarr_format=version)
    fills = [("f4", np.nan), ("f8", -np.inf), ("f2", 0.5), ("i8", -(2**63)), ("u4", 2**32 - 1)]
    for i, (dtype, fill) in enumerate([*fills, ("bool", True)]):
        group.create_array(f"a{i}", shape=(3, 2), dtype=dtype, fill_value=fill)
    group.create_array("scalar", shape=(), dtype="f8")[()] = 4
    group.create_array("empty", shape=(0, 4), dtype="i1")
    for name, array in group.arrays():
        assert_same(load(f"{tmp_path}/x.zarr:{name}"), array[...])


@pytest.mark.parametrize("version", [2, 3])
def test_zarr_from_xarray(tmp_path, version):
    dataset = weather()
    dataset["packed"], dataset["filled"], dataset["warm"] = (
        dataset.sst,
        dataset.sst,
        dataset.sst > 15,
    )
    encoding = {
        "packed": {"dtype": "i2", "scale_factor": 0.01, "_FillValue": -32767, "chunks": (9, 2, 6)},
        "filled": {"_FillValue": 1e20},
    }
    dataset.to_zarr(tmp_path / "x.zarr", zarr_format=version, encoding=encoding)
    assert_like_xarray(tmp_path / "x.zarr")


def test_zarr_names_what_is_wrong(tmp_path):
    store = tmp_path / "x.zarr"
    group = zarr.open_group(store, mode="w")
    for name in ["sum", "codec", "link", "short", "json", "good"]:
        way = {"compressors": codecs.Crc32cCodec() if name == "sum" else None}
        group.create_array(name, data=np.arange(1, 9), chunks=(4,), **way)
    flip(store / "sum/c/1", 3)
    os.truncate(store / "short/c/1", 9)
    (store / "link/c/1").unlink()
    (store / "link/c/1").symlink_to("not fetched")
    (store / "json/zarr.json").write_text("{")
    document = json.loads((store / "codec/zarr.json").read_text())
    document["codecs"].append({"name": "squeeze"})
    (store / "codec/zarr.json").write_text(json.dumps(document))
    assert list(Archive.open(store)) == ["good", "link", "short", "sum"]
    reasons = {
        "sum": "checksum",
        "codec": "squeeze",
        "link": "open",
        "short": "size",
        "json": "JSON",
    }
    for name, reason in reasons.items():
        assert re.search(f"x.zarr: '?{name}.*{reason}", refusal(f"{store}:{name}"))


def test_a_store_that_changes_is_noticed(tmp_path):
    zarr.create_array(tmp_path / "x", data=np.arange(8), chunks=(4,))
    pending, snapshot = wick.load(tmp_path / "x"), wick.load(tmp_path / "x", copy=True)
    subprocess.run(["rm", "-r", tmp_path / "x"], check=True)
    assert_array_equal(to_numpy(snapshot), range(8))
    with pytest.raises(wick.Error, match="file changed"):
        to_numpy(pending)


# ---- Writing ----


@pytest.mark.parametrize("ending", ["nc", "zarr"])
def test_every_dtype_is_written(tmp_path, ending):
    arrays = {dtype: sample(dtype) for dtype in DTYPES if dtype not in WIDENED}
    arrays |= {"scalar": np.array(2.5), "long": sample("float64", (3, 300_001))}
    for _ in range(2):
        tensors = {name: from_numpy(array) for name, array in arrays.items()}
        Archive.of(tensors).save(tmp_path / f"x.{ending}")
    assert os.listdir(tmp_path) == [f"x.{ending}"]
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        found = xr.load_dataset(tmp_path / f"x.{ending}")
    for name, array in arrays.items():
        right = array.astype("f4") if (name, ending) == ("float16", "nc") else array
        assert_same(found[name].values, right)
        assert_same(load(f"{tmp_path}/x.{ending}:{name}"), right)


@pytest.mark.parametrize("ending", ["nc", "zarr"])
def test_a_dataset_is_copied_whole(tmp_path, ending):
    dataset = (
        weather().assign_attrs(title="sea").assign_coords(depth=(("lat", "lon"), np.ones((5, 6))))
    )
    dataset.to_netcdf(tmp_path / "x.nc", encoding={"sst": {"zlib": True}})
    for path in [tmp_path / "x.nc", f"{tmp_path}/x.nc:sst"]:
        Archive.open(path).save(tmp_path / f"y.{ending}")
        xr.testing.assert_identical(xr.load_dataset(tmp_path / f"y.{ending}"), dataset)


@pytest.mark.parametrize("ending", ["zarr/", "zarr//", "ZARR"])
def test_zarr_is_told_by_its_ending(tmp_path, ending):
    Archive.of({"a": from_numpy(sample("int32"))}).save(f"{tmp_path}/x.{ending}")
    assert_same(zarr.open_group(tmp_path / f"x.{ending}", mode="r")["a"][:], sample("int32"))


def test_zarr_replaces_only_a_store(tmp_path):
    (tmp_path / "x.zarr").mkdir()
    (tmp_path / "x.zarr/notes.txt").write_text("mine")
    one = from_numpy(np.ones(2))
    with pytest.raises(wick.Error, match="not empty"):
        Archive.of({"a": one}).save(tmp_path / "x.zarr")
    with pytest.raises(wick.Error, match="cannot name a folder"):
        Archive.of({"../a": one}).save(tmp_path / "y.zarr")
    assert [path.name for path in tmp_path.rglob("*")] == ["x.zarr", "notes.txt"]
    Archive.of({"a/b/c": one, "a/d": one}).save(tmp_path / "y.zarr")
    assert_array_equal(zarr.open_group(tmp_path / "y.zarr")["a/b/c"][:], [1, 1])


# ---- Any chunks, any view, any budget ----


@pytest.mark.parametrize("case", range(10))
def test_views_and_reductions_of_chunks(tmp_path, case):
    choose = chooser(f"views {case}")
    shape = choose.choice([(37, 260, 300), (300, 9, 500), (1, 40, 300, 250), (20, 3, 200, 180)])
    chunks = tuple(choose.choice([size, -(-size // 3), -(-size // 7)]) for size in shape)
    values = generator_for(f"views {case}").integers(-999, 999, shape).astype("f4")
    compressors = choose.choice([None, codecs.ZstdCodec()])
    zarr.create_array(tmp_path / "x", data=values, chunks=chunks, compressors=compressors)
    for _ in range(6):
        x, right = wick.load(tmp_path / "x"), values
        with c_api.using(budget=choose.choice([64 << 20, 1 << 30]), threads=choose.randint(1, 3)):
            for dim in choose.sample(range(len(shape)), choose.randint(0, 2)):
                start = choose.randrange(shape[dim] // 4 + 1)
                length = choose.choice([shape[dim] - start, 1])
                x, right = (
                    wick.narrow(x, dim, start, length),
                    right.take(range(start, start + length), dim),
                )
            if choose.random() < 0.3:
                x, right = wick.transpose(x, 0, -1), right.swapaxes(0, -1)
            dim = choose.choice([0, 0, shape.index(max(shape[:2])), -1])
            keys = generator_for("keys").integers(0, 3, right.shape[dim])
            assert_array_equal(to_numpy(wick.sum(x, dim=dim)), right.sum(dim, dtype="f8"))
            assert_array_equal(to_numpy(wick.argmax(x, dim=dim)), right.argmax(dim))
            tops = [right.compress(keys == key, dim).max(dim) for key in np.unique(keys)]
            found = wick.amax(x, dim=dim, by=from_numpy(keys))
            assert_array_equal(to_numpy(found), np.stack(tops, dim))
            assert_array_equal(to_numpy(x), right)
