"""Whole jobs on NetCDF, Zarr and Parquet: named dims, many files, ranks and a small budget."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xarray as xr
import zarr
from numpy.testing import assert_allclose, assert_array_equal
from weather import weather

from support.seeds import generator_for

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
STARTS = ["2001-01-20", "2001-03-01", "2001-04-10", "2002-01-05"]


def write_months(folder, **options):
    """Each file has an epoch and a packing of its own."""
    folder.mkdir()
    parts = [weather(start=start, **options) for start in STARTS]
    for i, part in enumerate(parts):
        part["area"] = np.cos(np.radians(part.lat))
        part["basin"] = (
            ("lon", "lat"),
            np.add.outer(part.lon.values > 1, 2 * (part.lat.values > 0)),
        )
        packing = {"dtype": "i2", "scale_factor": np.float32(0.001 * (i + 2)), "_FillValue": -32767}
        encoding = {
            "sst": packing | {"zlib": i % 2},
            "time": {"units": f"{'days' if i else 'hours'} since {STARTS[i]}"},
        }
        part.to_netcdf(folder / f"{i}.nc", unlimited_dims="time", encoding=encoding)
    parts = [xr.load_dataset(folder / f"{i}.nc") for i in range(len(STARTS))]
    return xr.concat(parts, "time", data_vars="minimal")


@pytest.fixture(scope="module")
def data(shared):
    return write_months(shared.folder / "sst")


JOBS = {
    "mean X --by time.month --skipna": lambda d: d.sst.groupby("time.month").mean(),
    "std X --dim time --skipna": lambda d: d.sst.std("time", ddof=1),
    "amax X --dim lat,lon --skipna": lambda d: d.sst.max(["lat", "lon"]),
    "mean X --dim lon,lat --weights area --skipna": lambda d: d.sst.weighted(d.area).mean(
        ["lat", "lon"]
    ),
    "mean X --dim lon --weights sst/0.nc:area --skipna": lambda d: d.sst.mean("lon"),
    "mean X --by basin --skipna": lambda d: d.sst.groupby(d.basin).mean().transpose("time", ...),
    "mean X --by time.year --transform": lambda d: d.sst.copy(
        data=d.sst.groupby("time.year").mean(skipna=False).sel(year=d.time.dt.year).values
    ),
    "sum X --dim -1 --skipna": lambda d: d.sst.sum("lon"),
    "mul X 2": lambda d: d.sst * 2,
    "cumsum X --dim time": lambda d: d.sst.cumsum("time", skipna=False),
    "select X lat 2": lambda d: d.sst.isel(lat=2, drop=True),
}


@pytest.mark.parametrize("job", JOBS)
def test_results_keep_their_dims(shared, data, job):
    for out in ["r.nc", "r.zarr"]:
        shared.out(f"torch {job.replace('X', repr('sst/*.nc:sst'))} --out {out}")
        found = xr.load_dataset(shared.folder / out)
        assert list(found.data_vars) == ["sst"]
        xr.testing.assert_allclose(found.sst, JOBS[job](data), rtol=1e-5, atol=1e-4)


def test_cdo_and_nco_read_a_result(shared, data):
    shared.out("torch mean 'sst/*.nc:sst' --by time.month --skipna --out c.nc")
    shared.out("ncwa -O -a month c.nc nco.nc && cdo -s -w fldmax c.nc cdo.nc")
    right = data.sst.groupby("time.month").mean()
    assert_allclose(xr.load_dataset(shared.folder / "nco.nc").sst, right.mean("month"), 1e-5)
    assert_allclose(
        xr.load_dataset(shared.folder / "cdo.nc").sst.squeeze(), right.max(["lat", "lon"]), 1e-5
    )


@pytest.mark.parametrize(
    "job",
    [
        "flip X 1",
        "sort X --dim lat",
        "transpose X lat lon",
        "roll X 1 --dims 1",
        "topk X 4 --dim lat",
        "mean X --by lat",
    ],
)
def test_positions_that_moved_lose_their_coordinates(shared, job):
    weather(shape=(4, 4)).to_netcdf(shared.folder / "square.nc")
    shared.out(f"torch {job.replace('X', 'square.nc')} --out moved.nc")
    assert "lat" not in xr.load_dataset(shared.folder / "moved.nc").variables


@pytest.mark.usefixtures("data")
def test_listing_and_labels(shared):
    rows = {row["name"]: row for row in json.loads(shared.out("torch ls sst/1.nc --json"))}
    assert rows["sst"] == {
        "name": "sst",
        "dtype": "int16",
        "shape": [40, 5, 6],
        "bytes": 2400,
        "dims": "time,lat,lon",
    }
    assert rows["time"]["dtype"] == "time"
    lines = shared.out("torch amax 'sst/*.nc:time.day' --by 'sst/*.nc:time.year' --tsv")
    assert lines.split() == ["2001", "31", "2002", "31"]
    assert "no dim 'depth'; it has time, lat, lon" in shared.error(
        "torch mean sst/0.nc:sst --dim depth"
    )
    assert "leave it out" in shared.error("torch mean sst/0.nc:sst --by time.month --dim lat")
    assert "choose one as FILE:NAME" in shared.error("torch mean sst/0.nc --dim time")
    assert "only NetCDF" in shared.error("torch ones 3 --out x.npy && torch mean x.npy --dim time")
    assert "would be deleted" in shared.error("torch mul sst/0.nc:sst 2 --out sst/0.nc")


CHANGES = {
    "1.nc: lat: it differs": lambda d: d.assign_coords(lat=d.lat + 1),
    "1.nc: sst: its units are 'K'": lambda d: d.assign(sst=d.sst.assign_attrs(units="K")),
    "1.nc: sst: shape": lambda d: d.isel(lon=slice(3)),
    "1.nc: sst: its dim 1 is 'lon'": lambda d: d.transpose("time", "lon", "lat"),
    "1.nc: time: its calendar": lambda d: d.convert_calendar("noleap"),
    "1.nc: no tensor is named 'sst'": lambda d: d.rename(sst="tos"),
}


@pytest.mark.parametrize("message", CHANGES)
def test_files_that_do_not_fit(sh, message):
    weather(shape=(5, 5)).to_netcdf(sh.folder / "0.nc")
    CHANGES[message](weather(start="2002-01-01", shape=(5, 5))).to_netcdf(sh.folder / "1.nc")
    assert message in sh.error("torch mean '?.nc:sst' --dim time --out result.nc")
    assert not (sh.folder / "result.nc").exists()


@pytest.mark.parametrize("dropped", ["time", "lat"])
def test_maps_are_not_joined_along_their_latitudes(sh, dropped):
    for day in range(2):
        weather().isel(time=day).drop_vars(dropped).to_netcdf(sh.folder / f"{day}.nc")
    assert "do not follow one another" in sh.error("torch mean '?.nc:sst' --print")


@pytest.mark.parametrize("flag", ["by", "weights"])
def test_another_file_must_have_the_same_grid(sh, flag):
    weather().to_netcdf(sh.folder / "x.nc")
    bands = xr.DataArray([1, 1, 2, 2, 3], {"lat": weather().lat.astype("f4")}, name="b")
    bands.to_netcdf(sh.folder / "same.nc")
    bands.sortby("lat").to_netcdf(sh.folder / "turned.nc")
    sh.out(f"torch mean x.nc --{flag} same.nc:b --out r.nc")
    assert "another order" in sh.error(f"torch mean x.nc --{flag} turned.nc:b --out r.nc")


def test_files_are_merged(shared, data):
    shared.out("torch convert 'sst/*.nc' all.zarr --cat 0")
    xr.testing.assert_identical(xr.load_dataset(shared.folder / "all.zarr"), data)


VIEWS = [
    "y = x.reshape(-1) * 2; z = y.reshape(x.shape) + 1; z[3, :3] + z[3, -3:]",
    "z = x[3, :700].double().reshape(7, 100) * 2; z.diff(dim=1)",
    "z = x[3, :700].double().reshape(350, 2) * 2; z[:, 0].sum() - z[:, 1].sum()",
    "(x[:1500] * x[1500:3000]).sum(1)",
    "(x[1:, 1:] * x[:-1, :-1] - x[1:, :1] + x[1:, -1:]).sum(0)",
    "x[::7, 5::3].T.softmax(0)",
]


@pytest.mark.parametrize("formula", VIEWS)
def test_several_views_of_chunks(shared, formula):
    if not (shared.folder / "a.npy").exists():
        values = generator_for("views").integers(-99, 99, (3007, 701)).astype("f4")
        np.save(shared.folder / "a.npy", values)
        zarr.create_array(shared.folder / "a.zarr", data=values, chunks=(333, 97))
    shared.out(f"for x in npy zarr; do torch eval '{formula}' x=a.$x --out $x.npy; done")
    assert_allclose(
        np.load(shared.folder / "zarr.npy"), np.load(shared.folder / "npy.npy"), 1e-6, 1e-30
    )


def test_the_unlimited_dim_need_not_be_first(sh):
    parts = [weather(start=start).transpose("lat", "time", "lon") for start in STARTS[:2]]
    for i, part in enumerate(parts):
        part.to_netcdf(sh.folder / f"{i}.nc", unlimited_dims="time")
    sh.out("torch mean '?.nc' --by time.month --skipna --out c.zarr/")
    right = xr.concat(parts, "time").sst.groupby("time.month").mean()
    xr.testing.assert_allclose(
        xr.load_dataset(sh.folder / "c.zarr").sst, right.transpose("lat", ...)
    )


@pytest.fixture(scope="module")
def wide(shared):
    """Many times the budget of the tests, in tall chunks and in flat ones."""
    (shared.folder / "wide").mkdir()
    parts = [weather(50, start, (250, 400)).astype("f8") for start in STARTS]
    for i, part in enumerate(parts):
        chunks = [(1, 250, 400), (23, 40, 150)][i % 2]
        encoding = {"sst": {"chunksizes": chunks, "fletcher32": i > 0}}
        part.to_netcdf(shared.folder / f"wide/{i}.nc", unlimited_dims="time", encoding=encoding)
    return xr.concat(parts, "time").sst


@pytest.mark.parametrize(
    ("job", "right"),
    [
        ("std X --by time.month --skipna", lambda x: x.groupby("time.month").std(ddof=1)),
        ("mean X --dim time", lambda x: x.mean("time", skipna=False)),
        ("mean X --dim lat,lon --skipna", lambda x: x.mean(["lat", "lon"])),
    ],
)
def test_ranks_threads_and_budgets_give_the_same_bits(shared, wide, job, right):
    words = job.replace("X", "'wide/*.nc:sst'")
    shared.out(f"WICK_MEMORY=40M WICK_THREADS=1 torch {words} --out one.nc")
    assert_allclose(xr.load_dataset(shared.folder / "one.nc").sst, right(wide), rtol=1e-12)
    shared.out(f"mpirun -n 3 torch-mpi {words} --out three.nc && cmp one.nc three.nc")


@pytest.mark.usefixtures("data")
def test_ranks_write_a_store(shared):
    shared.out("mpirun -n 2 torch-mpi neg 'sst/*.nc:sst' --out two.zarr")
    shared.out("torch neg 'sst/*.nc:sst' --out one.zarr && diff -r one.zarr two.zarr")
    assert (
        "Not a directory"
        in shared.run("mpirun -n 2 torch-mpi neg sst/0.nc:sst --out sst/0.nc/x.zarr").stderr
    )


@pytest.mark.parametrize("by", ["word", "word,day.year,n"])
def test_groups_of_parquet_files_larger_than_the_budget(sh, by):
    rows, random = 1_300_000, generator_for("groups")
    words = pa.DictionaryArray.from_arrays(
        pa.array(random.integers(1, 4, rows), mask=random.random(rows) < 0.1), ["no", "c", "a", "b"]
    )
    table = pa.table(
        {
            "word": words,
            "day": pa.array(random.integers(0, 900, rows, "i4"), pa.date32()),
            "n": random.integers(5, 7, rows),
            "x": random.random(rows),
        }
    )
    pq.write_table(table[:100_000], sh.folder / "0.parquet")
    pq.write_table(table[100_000:], sh.folder / "1.parquet", row_group_size=200_000)
    frame = table.to_pandas().dropna().assign(word=lambda f: f.word.astype(str))
    frame["day.year"] = frame.day.astype("M8[s]").dt.year
    right = frame.groupby(by.split(",")).x.agg(["count", "mean", "std"])
    found = json.loads(
        sh.out(f"WICK_MEMORY=32M torch stats '?.parquet' --cat 0 --cols x --by {by} --json")
    )
    assert [row["word"] for row in found] == list(right.index.get_level_values(0))
    assert_allclose([[row[name] for name in right] for row in found], right, rtol=1e-11)
    means = frame.groupby("word").x.mean()
    for launcher in ["WICK_MEMORY=32M torch", "WICK_MEMORY=32M mpirun -n 2 torch-mpi"]:
        lines = [
            line.split()
            for line in sh.out(f"{launcher} mean '?.parquet:x' --by word --tsv").splitlines()
        ]
        assert_array_equal([line[0] for line in lines], means.index)
        assert_allclose([float(line[1]) for line in lines], means, rtol=1e-12)


def test_formulas_and_rows_of_parquet(sh):
    pq.write_table(
        pa.table({"k": ["b", "a", "b"], "x": [1, 2, 3], "v": [[1.0, 0], [0, 1], [1, 1]]}),
        sh.folder / "t.parquet",
    )
    assert sh.out("torch eval 'x.sum(by=k)' --from t.parquet --print") == "[2,4]"
    assert sh.out("torch convert t.parquet - --format csv --cols x --rows 2,0").split() == [
        "x",
        "3",
        "1",
    ]
    assert "left out k (text)" in sh.run("torch convert t.parquet x.csv --rows 2,0").stderr
    assert sh.out(
        "torch sum - --dim 0 --print <<<t.parquet:v; torch value /dev/stdin:x <t.parquet"
    ).split() == ["[2.0,2.0]", "[1,2,3]"]


def test_only_the_libraries_that_are_needed_are_loaded(sh):
    weather().to_netcdf(sh.folder / "x.nc")
    sh.out("torch ones 3 --out x.npy")
    plain, gridded = (
        sh.run(f"LD_DEBUG=libs torch mean {name} --print").stderr for name in ["x.npy", "x.nc"]
    )
    for library in ["hdf5", "blosc", "snappy", "turbojpeg", "brotli", "zstd"]:
        assert library not in plain
    assert "hdf5" in gridded


def test_a_missing_library_names_its_package(sh):
    pq.write_table(pa.table({"x": [1.0]}), sh.folder / "t.parquet", compression="snappy")
    (sh.folder / "libsnappy.so.1").write_text("not a library")
    assert "on Debian, libsnappy1v5" in sh.error("LD_LIBRARY_PATH=. torch sum t.parquet:x --print")


def test_a_daemon_outlives_its_helper(sh):
    weather().to_netcdf(sh.folder / "x.nc")
    handle = sh.out("torch load x.nc:lat")
    (sh.folder / "bad.nc").write_bytes((sh.folder / "x.nc").read_bytes()[:3000])
    assert "bad.nc: it is cut short or damaged" in sh.error("torch load bad.nc:sst")
    assert sh.out(f"torch value {handle}") == "[60.0,30.0,0.0,-30.0,-60.0]"
    pid = sh.status()["pid"]
    assert sh.out(f"cat /proc/{pid}/task/*/children") == ""
