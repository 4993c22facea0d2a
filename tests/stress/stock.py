"""What the clients share, and the record of what the daemon should hold."""

import io
import json
import threading
from typing import NamedTuple

import numpy as np

from stress.crowd import assert_same

ROWS, COLUMNS = 256, 128  # 256 KiB: enough to be moved out, and to be cut up among threads
LONG = 300_000  # a line that all threads sort together
RAMP_BYTES = 1 << 20
SEED = 7


class Known(NamedTuple):
    handle: str
    value: np.ndarray


def as_json(array):
    return json.dumps(array.tolist(), separators=(",", ":"))


class Stock:
    """Lasts for the whole test. Threads only append to its lists and add to its dictionaries."""

    def __init__(self, owner):
        self.owner, self.folder = owner, owner.crowd.sh.folder
        self.values = {}  # of each tensor that is to be kept
        self.sizes = {}  # of each handle that is, in bytes
        self.files = 0

        self.small = self.copy(self.random(3, 4))
        self.grids = [self.copy(self.random(ROWS, COLUMNS)) for _ in range(6)]
        self.long = self.copy(owner.rng.permutation(LONG).astype("f4"))
        self.shards = [self.random(rows, COLUMNS) for rows in (100, 1, 155)]
        for number, shard in enumerate(self.shards):
            np.save(self.folder / f"part{number}.npy", shard)
        np.savetxt(self.folder / "table.csv", self.shards[0], "%.1f", ",")
        np.save(self.folder / "common.npy", self.grids[0].value)

        self.meta = self.hold(owner.text("meta [B,4] --dtype float64"), 0)
        self.squares = self.hold(owner.text(f"square {self.meta} | sum --dim 1"), 0)
        self.function = self.hold(owner.text(f"capture {self.squares} --inputs {self.meta}"), 0)

        self.leaf = self.keep(owner.text("zeros 4 --requires_grad"), np.zeros(4, "f4"))
        self.pulls = []  # what each backward pass added to every element of its gradient

        # Each step takes 1 from the weight and from the bias.
        self.module = self.hold(owner.text("nn linear 1 1 --weight [[0]] --bias-tensor [0]"), 8)
        self.optimizer = self.hold(owner.text(f"nn sgd {self.module} --lr 1"), 0)
        owner.text(f"forward {self.module} [1] | backward")
        self.steps, self.killed_steps = [], []

        owner.text(f"manual_seed {SEED}")
        words = np.random.RandomState(SEED).randint(1 << 32, size=1 << 16, dtype="u4")
        self.draws = (words & 0xFFFFFF).astype("f4") / np.float32(1 << 24)

    def random(self, *shape):
        return self.owner.rng.integers(-9, 10, shape).astype("f8")

    def hold(self, handle, size):
        self.sizes[handle] = size
        return handle

    def keep(self, handle, value):
        self.values[self.hold(handle, value.nbytes)] = value
        return Known(handle, value)

    def file_of(self, value):
        self.files += 1
        np.save(self.folder / f"input{self.files}.npy", value)
        return f"input{self.files}.npy"

    def copy(self, value):
        return self.keep(self.owner.text(f"load {self.file_of(value)} --copy"), value)

    def add_ramp(self, client):
        first = client.number(1000)
        end = first + RAMP_BYTES // 8
        self.keep(client.text(f"arange {end} --start {first} --dtype int64"), np.arange(first, end))

    def listing(self):
        return {row["handle"]: row for row in json.loads(self.owner.text("tensors --json"))}

    def read(self, handles):
        named = " ".join(f"t{number}={handle}" for number, handle in enumerate(handles))
        with np.load(io.BytesIO(self.owner.attempt(f"save {named} - --format npz"))) as found:
            yield from (found[f"t{number}"] for number in range(len(handles)))

    def check_values(self):
        for (handle, right), found in zip(self.values.items(), self.read(self.values), strict=True):
            assert_same(found, right, handle)


class Round:
    """What is made anew for each round, since it can be raced for only once."""

    def __init__(self, stock):
        owner = stock.owner
        self.over = threading.Event()  # set when all but the stalled readers are done
        self.idle = stock.copy(stock.random(ROWS, COLUMNS))  # only stalled readers use it

        # Only a chain holds its input, so computing it frees what others may be reading.
        self.chains = []
        for _ in range(3):
            x = stock.random(ROWS, COLUMNS)
            inner = stock.keep(owner.text(f"load {stock.file_of(x)} --copy | mul 3"), x * 3)
            outer = stock.keep(owner.text(f"abs {inner.handle} | add 1"), abs(x * 3) + 1)
            self.chains += [inner, outer]
        self.endless = [
            owner.text(f"expand {x.handle} 1000000000,-1,-1") for x in (outer, stock.grids[0])
        ]

        x = stock.random(ROWS, COLUMNS)
        self.prey = Known(owner.text(f"load {stock.file_of(x)} --copy | neg"), -x)
        self.loss = stock.keep(owner.text(f"mul {stock.leaf.handle} 5 | sum"), np.zeros((), "f4"))
        self.freers, self.spenders = [], []  # whether each that tried succeeded

        rows = stock.listing()
        assert {rows[chain.handle]["state"] for chain in self.chains} == {"pending"}
        assert rows[self.idle.handle]["state"] == "resident"
