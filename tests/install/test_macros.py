"""A bare number where a wick_value belongs does not compile, whatever warnings are off."""

import subprocess

import pytest

from support import ROOT

# As a system folder, where an installed header lies and a compiler keeps quiet about its macros.
INCLUDE = ["-isystem", ROOT / "include"]
STRICT = ["-Wall", "-Wextra", "-Werror", "-I", ROOT / "include"]


def errors(body, *flags, compiler=("cc", "-xc")):
    source = f"#include <wick/wick.h>\nconst void *f(wick_tensor *x) {{ (void)x; {body}; }}\n"
    command = [*compiler, *flags, "-fsyntax-only", "-"]
    result = subprocess.run(command, input=source, text=True, capture_output=True, check=False)
    return result.stderr if result.returncode else ""


@pytest.mark.parametrize(
    ("call", "bare", "value"),
    [
        ("wick_mean(x, WICK_OPTS(wick_mean_opts, .dim = @))", "0", "WICK_INTS(0, 1)"),
        ("wick_mean(x, WICK_OPTS(wick_mean_opts, .keepdim = @,))", "true", "WICK_BOOL(true)"),
        ("wick_norm(x, WICK_OPTS(wick_norm_opts, .p = @))", "2", "WICK_INT(2)"),
        ("wick_abs(x, WICK_OPTS(wick_abs_opts, .out = @))", "x", "WICK_TENSOR(x)"),
        (
            "wick_var(x, WICK_OPTS(wick_var_opts, .dim = WICK_INTS(0, 1), .correction = @))",
            "0",
            "WICK_INT(0)",
        ),
        (
            "wick_iter_new(WICK_TENSORS(x, x), WICK_OPTS(wick_iter_opts, .output_count = @, "
            ".dtypes[1] = WICK_INT64))",
            "0",
            "WICK_INT(0)",
        ),
        (
            'wick_load("a", WICK_OPTS(wick_load_opts, .more_paths = ((const char *[]){"b", NULL}), '
            ".header = @))",
            "false",
            "WICK_BOOL(false)",
        ),
        ('wick_module_new("linear", WICK_ARGS({NULL, @}))', "784", "WICK_INT(784)"),
        (
            'wick_module_new("linear", WICK_ARGS({NULL, WICK_INT(2)}, {"bias", @}))',
            "false",
            "WICK_BOOL(false)",
        ),
    ],
)
def test_a_value_needs_its_macro(call, bare, value):
    assert not errors(f"return {call.replace('@', value)}", "-std=c11", "-Wpedantic", *STRICT)
    assert "error" in errors(f"return {call.replace('@', bare)}", "-w", *INCLUDE)


def test_the_last_of_thirty_options_is_checked():
    call = f'return wick_load("a", WICK_OPTS(wick_load_opts, {".copy = true, " * 29} .cat = @))'
    assert not errors(call.replace("@", "WICK_INT(0)"), *INCLUDE)
    assert "error" in errors(call.replace("@", "0"), *INCLUDE)


def test_cplusplus_fills_the_struct_itself():
    body = "wick_mean_opts o = {}; o.size = sizeof o; o.dim = @; return wick_mean(x, &o)"
    cplusplus = "c++", "-xc++"
    assert not errors(body.replace("@", "WICK_INT(0)"), *STRICT, compiler=cplusplus)
    assert "error" in errors(body.replace("@", "1"), *INCLUDE, compiler=cplusplus)
