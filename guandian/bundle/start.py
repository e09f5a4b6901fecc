"""Installs Guandian from the wheels beside this file, the first time, and runs it. It needs only Python."""

import os
import platform
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).absolute().parent
WHEELS, PROGRAM = HERE / "wheels", HERE / "program"
PYTHON = PROGRAM / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install() -> None:
    needed = (WHEELS / "python-version.txt").read_text(encoding="ascii")
    if not platform.python_version().startswith(f"{needed}.") or sys.maxsize < 2**32:
        sys.exit(
            f"请安装 64 位的 Python {needed}，当前是 {platform.python_version()}。\n"
            f"Install Python {needed}, 64-bit. This is {platform.python_version()}."
        )
    print("正在安装，请等待几分钟……  Installing, which takes a few minutes...", file=sys.stderr, flush=True)
    venv.create(PROGRAM, clear=True, symlinks=os.name != "nt")
    pip = next(WHEELS.glob("pip-*.whl")) / "pip"
    options = ["--isolated", "--quiet", "--disable-pip-version-check", "--no-warn-script-location"]
    wheels = [
        "--no-index",
        "--no-deps",
        *(wheel.name for wheel in WHEELS.glob("*.whl") if wheel != pip.parent),
    ]
    unconfigured = {**os.environ, "PIP_CONFIG_FILE": os.devnull}
    if subprocess.call([PYTHON, "-I", pip, "install", *options, *wheels], cwd=WHEELS, env=unconfigured):
        sys.exit("安装失败，原因见上。\nThe install failed, for the reason above.")


def main() -> int:
    # Written last, so an install that was cut short, moved or given newer wheels is done again.
    stamp = PROGRAM / "installed.txt"
    state = ascii([HERE, sys.base_prefix, sorted(wheel.name for wheel in WHEELS.iterdir())])
    if not stamp.exists() or stamp.read_text(encoding="ascii") != state:
        install()
        stamp.write_text(state, encoding="ascii")
    command = [str(PYTHON), "-I", "-m", "guandian", *(sys.argv[1:] or ["serve"])]
    if os.name != "nt":  # so that whoever stops this process stops Guandian
        os.execv(PYTHON, command)
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main())
