"""The types of numbers that files hold, by NumPy's names."""

INTEGERS = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
NUMBERS = [*INTEGERS, "float32", "float64"]
WIDENED = {"uint16": "int32", "uint32": "int64", "uint64": "int64"}
