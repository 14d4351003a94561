"""Compiles the kernel. `python -m arena.simulation.build` does so in place."""

import argparse
import ast
import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from arena.simulation.compiled import BINARY, SOURCES, source_digest

_HEADERS: Final = Path(sysconfig.get_path("include"))
_DIRECTIVES: Final = (
    "language_level=3",
    "infer_types=True",
    "cdivision=True",
    "wraparound=False",
    "auto_pickle=False",
    "legacy_implicit_noexcept=True",
)
# With Python's limited API, one binary serves every version from 3.11.
_FLAGS: Final = ("-fPIC", "-w", "-DPy_LIMITED_API=0x030B0000", "-DNDEBUG")
# On Linux it names no C library, and so takes the few functions that it needs from whichever the
# Python that loads it has. That lets it into a sandbox image on another base.
_LINUX_LINKING: Final = ("-nostdlib",)
# A turn is too large for the compiler to inline by choice, so `cython.inline` is made an order.
_ALWAYS_INLINE: Final = "-DCYTHON_INLINE=inline __attribute__((always_inline))"
_PLAIN_FLAGS: Final = ("-O3", _ALWAYS_INLINE, "-fno-stack-protector", "-U_FORTIFY_SOURCE")
# Left alone, Zig would compile for this very processor.
_ZIG: Final = (sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline")
_MACOS_LINKING: Final = ("-undefined", "dynamic_lookup")
_SANITIZER_FLAGS: Final = (
    "-O0",
    "-g",
    "-fsanitize=address,undefined,bounds-strict",
    "-fno-sanitize-recover=all",
)
_CONSTANT: Final = re.compile(r"\w+: (Final = -?\d+|Any = cython\.\w+)")


class BuildError(Exception):
    """The kernel can't be built on this machine."""


def has_headers() -> bool:
    """Only a system's own Python comes without them."""
    return (_HEADERS / "Python.h").exists()


def system_compiler() -> list[str] | None:
    """The command that `CC` names, or else the usual C compiler, if it is there."""
    commands = [shlex.split(os.environ["CC"])] if os.environ.get("CC") else [["cc"], ["gcc"]]
    return next((command for command in commands if shutil.which(command[0])), None)


def build(binary: Path = BINARY, *, checked: bool = False) -> None:
    """Writes the compiled kernel, or raises BuildError and leaves `binary` as it was.

    A `checked` one stops at any index out of bounds or other undefined behaviour. It needs GCC,
    and loads only into a Python that has GCC's `libasan.so` in `LD_PRELOAD`.
    """
    if not has_headers():
        raise BuildError(f"Python's headers are not in {_HEADERS}. Install python3-dev.")
    compiler = system_compiler()
    if compiler is None and importlib.util.find_spec("ziglang") is None:
        raise BuildError("There is no C compiler. Install one, or run: pip install ziglang")
    plain_linking = _MACOS_LINKING if sys.platform == "darwin" else _LINUX_LINKING
    flags = _SANITIZER_FLAGS if checked else _PLAIN_FLAGS
    linking = _SANITIZER_FLAGS if checked else plain_linking
    with tempfile.TemporaryDirectory(dir=binary.parent, prefix=".build-") as scratch:
        Path(scratch, "_kernel.py").write_text(joined_source(), encoding="utf-8")
        directives = ",".join((*_DIRECTIVES, f"boundscheck={checked}"))
        cython = [sys.executable, "-m", "cython", "--module-name=arena.simulation._kernel"]
        _run([*cython, f"--directive={directives}", "_kernel.py"], scratch)
        compiler = compiler or list(_ZIG)
        # In one step, `-nostdlib` would also take away the C headers that Zig brings.
        _run([*compiler, *_FLAGS, *flags, f"-I{_HEADERS}", "-c", "_kernel.c", "-o", "k.o"], scratch)
        _run([*compiler, "-shared", *linking, "k.o", "-o", BINARY.name], scratch)
        # A process that has the old file loaded must not see it change.
        Path(scratch, BINARY.name).replace(binary)


def _run(command: list[str], folder: str) -> None:
    try:
        subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
    except subprocess.CalledProcessError as error:
        said = [line for line in error.stderr.splitlines() if "Implicit noexcept" not in line]
        raise BuildError("\n".join([f"{shlex.join(command)} failed:", *said[-60:]])) from None
    except OSError as error:
        raise BuildError(f"{command[0]} can't be run: {error}") from None


def joined_source() -> str:
    """The kernel's files as one module, so that the C compiler can inline across them."""
    try:
        body = [line for path in SOURCES for line in ast.parse(path.read_bytes(), path).body]
    except SyntaxError as error:
        raise BuildError(f"The kernel's source is not Python: {error}") from None
    constants = {name: value for line in body for name, value in _constant_in(line)}
    body = [line for line in body if not any(_constant_in(line))]
    module = _ForCython(constants).visit(ast.Module(body, []))
    return f"{ast.unparse(module)}\nSOURCE_DIGEST = {source_digest()!r}\n"


def _constant_in(line: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    """The name and value, if the line defines a `Final` whole number or a name for a C type."""
    if isinstance(line, ast.AnnAssign) and line.value and _CONSTANT.fullmatch(ast.unparse(line)):
        yield ast.unparse(line.target), line.value


class _ForCython(ast.NodeTransformer):
    """Says in Cython's way the things that its pure Python mode has no plain words for.

    A constant is replaced by its value wherever it is used, and a `cfunc` that returns None returns
    nothing. The constants' definitions and the files' imports of each other are dropped.
    """

    def __init__(self, constants: dict[str, ast.expr]) -> None:
        self._constants = constants

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        return None if (node.module or "").startswith("arena.simulation.kernel.") else node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self._constants.get(node.id, node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        is_cfunc = "cython.cfunc" in map(ast.unparse, node.decorator_list)
        if is_cfunc and node.returns and ast.unparse(node.returns) == "None":
            node.returns = ast.parse("cython.void", mode="eval").body
        return self.generic_visit(node)


def main() -> None:
    parser = argparse.ArgumentParser(description="Compile the simulation kernel in place.")
    parser.add_argument("--checked", action="store_true", help="with bounds checks and sanitizers")
    try:
        build(checked=parser.parse_args().checked)
    except BuildError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
