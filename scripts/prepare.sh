# Gets a machine ready for the other scripts, which source this file.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

say() { printf '%s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

# Installs Debian packages if that needs no password. Otherwise prints the command and fails.
install_packages() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if ! have apt-get; then
        say "Install with your system's package manager: $*"
        return 1
    fi
    if [ "$(id -u)" != 0 ]; then
        if ! sudo -n true 2>/dev/null; then
            say "Run this once: sudo apt-get install --no-install-recommends $*"
            return 1
        fi
        as_root=(sudo -n "${as_root[@]}")
    fi
    say "Installing with apt-get: $*"
    # An unrelated source that is down fails the update, but need not fail the install.
    "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
    "${as_root[@]}" apt-get install -qq --no-install-recommends "$@" </dev/null >/dev/null
}

find_python() {
    local name
    for name in ${PYTHON:+"$PYTHON"} python3 python3.{15..11} python; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            printf '%s\n' "$name"
            return
        fi
        [ "$name" != "${PYTHON:-}" ] || break
    done
    say "Uno Arena needs Python 3.11 or newer. Install it, or set PYTHON to its path."
    return 1
}

make_venv() {
    local python
    python=$(find_python) || exit 3
    # Debian and Ubuntu ship the part of venv that installs pip as a package of its own.
    if ! "$python" -c 'import ensurepip' 2>/dev/null; then
        install_packages "$("$python" -c 'import sys; print("python3.%d-venv" % sys.version_info[1])')" || exit 3
    fi
    say "Making $venv"
    "$python" -m venv --clear "$venv"
}

# The folder of Python.h, which only a system's own Python comes without.
python_headers() { "$venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("include"))'; }

# A checksum of all that an install depends on: the place, the pins, the kernel and its tools.
install_inputs() {
    (
        cd "$root"
        pwd
        cat pyproject.toml constraints.txt hatch_build.py arena/simulation/{build.py,kernel/{,*/}*.py}
        command -v cc || true
        ls "$(python_headers)/Python.h" 2>/dev/null || true
    ) | cksum
}

pip_install() {
    # Unlike --constraint, these variables also pin the tools that build a package.
    (cd "$root" && PIP_CONSTRAINT=constraints.txt PIP_BUILD_CONSTRAINT=constraints.txt \
        "$venv/bin/python" -m pip install --quiet --no-compile --editable ".${1:+[$1]}" >&2)
}

# Installs the project and the named extras at their pinned versions. A stamp makes it instant
# until its inputs change.
install_project() {
    local extras=${1:-}
    local stamp=$venv/installed-${extras:-base} wanted
    if [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$(install_inputs)" ]; then
        return
    fi
    # pip's launcher names its interpreter, so it also fails if the checkout has moved.
    "$venv/bin/pip" --version 2>/dev/null | grep -qF "$(cd "$root" && pwd -P)" || make_venv
    [ -f "$(python_headers)/Python.h" ] || install_packages "lib$(basename "$(python_headers)")-dev" || true
    wanted=$(install_inputs)
    say "Installing the pinned dependencies, and compiling the simulation kernel"
    # If it is the kernel's tools that can't be had, the rest still works.
    pip_install "$extras" || HATCH_BUILD_NO_HOOKS=1 pip_install "$extras" || exit 3
    "$venv/bin/python" -c 'from arena.simulation.compiled import why_no_kernel as why; exit(why())' || true
    # pip would use one core for this. Like pip, it passes over files that don't compile.
    "$venv/bin/python" -W ignore -m compileall -qq -j0 "$venv/lib" || true
    echo "$wanted" >"$venv/installed-base"
    echo "$wanted" >"$stamp"
}

# One list for the tests and the checks, which CI runs side by side in the same environment.
install_test_tools() { install_project test,bench,training; }
