"""Checks Wick's own declarations of a GPU API against the vendor's headers."""

import os
import subprocess

from support import ROOT

CHECKS = """
#if defined(CUDA_VERSION) && CUDA_VERSION < 12080 /* which has neither */
enum { CUDA_ERROR_CONTAINED = 226, CUDA_ERROR_TENSOR_MEMORY_LEAK = 721 };
#endif
#define CONSTANT(name, value) _Static_assert(name == (value), #name);
#define FUNCTION(result, name, ...) \\
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), result(__VA_ARGS__)), #name);
"""


def check_declarations(api, headers, libraries, folders=()):
    lines = [f"#include <{header}>" for header in [*headers, f"gpu/driver/{api}_api.h"]]
    lines += [CHECKS, f"WK_{api.upper()}_CONSTANTS(CONSTANT)"]
    lines += [f"WK_{library}_FUNCTIONS(FUNCTION)" for library in libraries]
    flags = ["-DWK_VENDOR_HEADERS", "-DCL_TARGET_OPENCL_VERSION=120", f"-I{ROOT}/src"]
    flags += [f"-idirafter{folder}" for folder in folders]
    command = [os.environ.get("CC", "cc"), "-fsyntax-only", *flags, "-xc", "-"]
    subprocess.run(command, input="\n".join(lines), text=True, check=True)
