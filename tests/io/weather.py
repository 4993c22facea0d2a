"""A made-up dataset of daily temperatures."""

import numpy as np
import xarray as xr

from support.seeds import generator_for


def weather(days=40, start="2001-01-20", shape=(5, 6)):
    values = generator_for(f"{days} {start}").normal(15, 5, (days, *shape)).astype("f4")
    values[:, 0, 0] = values[3, 1] = np.nan
    grid = {"lat": np.linspace(60, -60, shape[0]), "lon": np.arange(shape[1]) * 0.5}
    return xr.Dataset(
        {"sst": (("time", "lat", "lon"), values, {"units": "degC"})},
        {"time": xr.date_range(start, periods=days)} | grid,
    )
