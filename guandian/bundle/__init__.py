"""A folder of wheels with a launcher, which installs and runs on a machine that has only Python."""

import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.errors import UserError
from guandian.bundle.wheels import Target, build_own_wheel, collect

_HERE = Path(__file__).parent
# A file's name, text and line ends. Python is asked for by version first: PATH may lead to another.
_LAUNCHERS = {
    "linux": (
        "guandian.sh",
        "#!/bin/sh\npython=$(command -v python{python} || echo python3)\n"
        'exec "$python" "$(dirname "$0")/start.py" "$@"\n',
        "\n",
    ),
    "windows": (
        "guandian.bat",
        "@echo off\nset PY=python\npy -{python} -c 0 2>nul && set PY=py -{python}\n"
        '%PY% "%~dp0start.py" %*\nif errorlevel 1 if "%~1"=="" pause\n',
        "\r\n",
    ),
}
_README = """观点 Guandian

1. 安装 64 位的 Python {python}。
2. 把整个文件夹复制到本机硬盘上，路径尽量短。
3. 双击 {launcher}。第一次需要几分钟安装，之后浏览器会自动打开。全程不需要联网。

1. Install Python {python}, 64-bit.
2. Copy this whole folder to the machine's own disk, under a short path.
3. Double-click {launcher}. The first start installs for a few minutes; then the browser opens.
   It needs no internet. With arguments, {launcher} is the `guandian` command.
"""


def build(folder: Path, target: Target, wheel: Path | None, on_progress: Callable[[str], None]) -> Path:
    """Returns the launcher. The folder appears whole or not at all."""
    if folder.exists():
        raise UserError(
            f"{folder} already exists. Remove it, or name another folder with -o.",
            f"{folder} 已存在。请先删除它，或用 -o 指定其他文件夹。",
        )
    folder.parent.mkdir(parents=True, exist_ok=True)
    name, script, line_end = _LAUNCHERS[target.system]
    with TemporaryDirectory(dir=folder.parent, prefix=".bundle-") as scratch:
        draft = Path(scratch, "bundle")
        wheels = draft / "wheels"
        wheels.mkdir(parents=True)
        own = Path(shutil.copy(wheel, wheels)) if wheel else build_own_wheel(wheels)
        collect(own, target, on_progress)
        shutil.copy(_HERE / "start.py", draft)
        (wheels / "python-version.txt").write_text(target.python, encoding="ascii")
        (draft / name).write_text(script.format(python=target.python), encoding="ascii", newline=line_end)
        (draft / name).chmod(0o755)
        readme = _README.format(python=target.python, launcher=name)
        (draft / "README.txt").write_text(readme, encoding="utf-8-sig", newline=line_end)
        draft.rename(folder)
    return folder / name
