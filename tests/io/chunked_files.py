"""Small files of the formats that are read in chunks, by path."""

import decimal
import io
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import xarray as xr
from PIL import Image


def dataset():
    values = np.arange(6, dtype="f4").reshape(3, 2)
    days = np.array(["2001-01-31", "2001-02-01", "2002-02-02"], "M8[ns]")
    return xr.Dataset({"x": (("t", "k"), values)}, {"t": days, "k": [4, 5]}, {"n": [1.5, 2]})


def keyed_table():
    days = pa.array([11000, None, 11400], pa.date32())
    return pa.table(
        {"k": pa.array(["b", None, "a"]).dictionary_encode(), "t": days, "x": [1, None, 3]}
    )


def nested_table():
    return pa.table(
        {
            "list": [[1.0, None], None, [3.0, 4.0]],
            "struct": [{"b": True, "s": "a text of some length"}, None, {"b": None, "s": ""}],
            "decimal": pa.array([decimal.Decimal("1.25"), None, 3], pa.decimal128(30, 2)),
            "time": pa.array([1, 2, 3], pa.timestamp("ms", "CET")),
            "short": pa.array([1, 2, 3], "uint16"),
        }
    )


def parquet(table, **options):
    pq.write_table(table, sink := io.BytesIO(), **options)
    return sink.getvalue()


def arrow(table, new=pa.ipc.new_file, **options):
    with new(
        sink := io.BytesIO(), table.schema, options=pa.ipc.IpcWriteOptions(**options)
    ) as writer:
        writer.write_table(table, 2)
    return sink.getvalue()


def picture(kind):
    Image.new("RGB", (3, 2), "teal").save(sink := io.BytesIO(), kind)
    return sink.getvalue()


def datasets():
    packed = {"dtype": "i2", "scale_factor": 0.5, "_FillValue": 4}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        dataset().to_netcdf(f"{folder}/old.nc", format="NETCDF3_CLASSIC", unlimited_dims="t")
        dataset().to_netcdf(f"{folder}/new.nc", encoding={"x": packed | {"zlib": True}})
        dataset().to_zarr(
            f"{folder}/old.zarr", zarr_format=2, encoding={"x": packed | {"compressors": None}}
        )
        dataset().to_zarr(
            f"{folder}/new.zarr",
            consolidated=False,
            encoding={"x": {"chunks": (1, 2), "shards": (2, 2)}},
        )
        files = (path for path in Path(folder).rglob("*") if path.is_file())
        return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def chunked_files():
    return datasets() | {
        "keyed.parquet": parquet(keyed_table(), compression="zstd"),
        "list.parquet": parquet(nested_table().select(["list"])),
        "keyed.arrow": arrow(keyed_table(), compression="zstd"),
        "x.png": picture("png"),
        "x.jpg": picture("jpeg"),
    }
