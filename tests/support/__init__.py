"""What the tests of ops share: operands of every dtype and layout, and ways to judge a result."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("WICK_BUILD", "build")
