"""The cookbook's commands show on a terminal what it says that they do."""

import gguf
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from checkpoints import save
from model_files import Type, write_gguf
from test_reference import TERMINAL_PAGES, transcripts
from weather import weather

RECIPES = dict(recipe for page in TERMINAL_PAGES for recipe in transcripts(page))
SALES = """date,region,store,price,units
2023-12-29,west,7,2.50,120
2023-12-30,east,3,3.00,96
2023-12-31,west,7,2.75,
2024-01-01,east,3,2.00,141
2024-01-02,west,9,3.50,70
2024-01-03,east,3,2.25,133
2024-01-04,west,9,4.00,52
2024-01-05,west,7,3.25,84
"""


def make_files(folder):
    random = np.random.RandomState(0)
    shapes = {"embed.weight": (1000, 64), "fc.weight": (16, 64), "fc.bias": (16,)}
    base = {name: np.float32(random.randn(*shape) / 50) for name, shape in shapes.items()}
    base["fc.bias"][:] = 0
    save(folder / "base.safetensors", base)
    tuned = base | {"fc.weight": base["fc.weight"] + np.float32(random.randn(16, 64) / 1000)}
    save(folder / "tuned.safetensors", tuned | {"head.weight": np.ones((2, 16), np.float32)})
    broken = base["fc.weight"].copy()
    broken[3, 17:] = np.nan
    save(folder / "step900.safetensors", base | {"fc.weight": broken})

    layer = {"attn_v": "self_attn.v_proj", "ffn_up": "mlp.up_proj"}
    weights = {
        name: np.float32(np.random.RandomState(len(name)).randn(64, 64) / 50)
        for name in layer.values()
    }
    (folder / "original").mkdir()
    save(
        folder / "original/model.safetensors",
        {f"model.layers.0.{n}.weight": x for n, x in weights.items()},
    )
    kinds = zip(layer.items(), (Type.Q8_0, Type.Q4_0), strict=True)
    write_gguf(
        folder / "model.gguf",
        {
            f"blk.0.{new}.weight": (gguf.quantize(weights[old], kind), kind)
            for (new, old), kind in kinds
        },
    )

    logits = np.float32(random.randn(4, 1000))
    np.save(folder / "reference.npy", logits)
    logits[2, 999] += 0.25
    logits.tofile(folder / "port.bin")
    lines = (f"{i},{random.lognormal(3, 0.5):.1f}\n" for i in range(1000))
    (folder / "runs.csv").write_text("request,latency\n" + "".join(lines))
    (folder / "sales.csv").write_text(SALES)


def make_chunked_files(folder):
    (folder / "sst").mkdir()
    (folder / "docs").mkdir()
    for i in range(2):
        weather(365, f"{2001 + i}-01-01").to_netcdf(
            folder / f"sst/{2001 + i}.nc", unlimited_dims="time"
        )
        rows = np.arange(30 * i, 30 * i + 30)
        table = pa.table({"id": 1000 + rows, "embedding": [[row, 1.0] for row in rows]})
        pq.write_table(table, folder / f"docs/{i}.parquet")
    np.save(folder / "query.npy", [[41.9, 1]])


@pytest.mark.parametrize("script", RECIPES)
def test_recipe(sh, script):
    (make_chunked_files if ".nc" in script or ".parquet" in script else make_files)(sh.folder)
    assert sh.on_terminal(script) == RECIPES[script] + "\n"
