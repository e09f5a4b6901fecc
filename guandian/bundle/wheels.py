"""Collects the wheels that Guandian needs on another system, in the versions that are installed here.

pip fetches for any platform, but judges `sys_platform == "win32"` by the machine that it runs on.
So it is given one layer of dependencies at a time, and the conditions are judged here.
"""

import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterable
from importlib.metadata import PackageNotFoundError, PathDistribution, version
from pathlib import Path
from typing import Literal, NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import Version

from engine.errors import UserError

System = Literal["linux", "windows"]

_SOURCE = Path(__file__).parents[2]
_GLIBC = 34  # 2.34, which office-oxide needs
_PLATFORMS = {
    "linux": [*(f"manylinux_2_{minor}_x86_64" for minor in range(_GLIBC, 4, -1)), "manylinux2014_x86_64"],
    "windows": ["win_amd64"],
}
_MARKERS = {
    "linux": {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"},
    "windows": {"sys_platform": "win32", "platform_system": "Windows", "os_name": "nt"},
}


class Target(NamedTuple):
    system: System
    python: str  # such as 3.11

    def needs(self, requirement: Requirement, extra: str) -> bool:
        machine = {
            "platform_machine": "AMD64" if self.system == "windows" else "x86_64",
            "python_version": self.python,
            "python_full_version": f"{self.python}.0",
            "extra": extra,
        }
        return requirement.marker is None or requirement.marker.evaluate(_MARKERS[self.system] | machine)


def build_own_wheel(folder: Path) -> Path:
    if not (_SOURCE / "pyproject.toml").exists():
        raise UserError(
            "This Guandian does not run from its source folder. Name its wheel with --wheel.",
            "当前的观点不是从源代码文件夹运行的。请用 --wheel 指定它的 wheel 文件。",
        )
    _pip("wheel", "--wheel-dir", str(folder), str(_SOURCE))
    return next(folder.glob("guandian-*.whl"))


def collect(own: Path, target: Target, on_progress: Callable[[str], None]) -> None:
    """Fills the wheel's folder with all that it needs, and with pip, which some Pythons lack."""
    folder = own.parent
    followed: set[tuple[str, str]] = set()
    wanted = [Requirement("pip"), *_requirements(own, "", target)]
    while wanted:
        held = _wheels_in(folder)
        if missing := sorted(
            {_pinned(each, target) for each in wanted if canonicalize_name(each.name) not in held}
        ):
            on_progress(f"Fetching {', '.join(missing)}")
            _download(missing, folder, target)
            held = _wheels_in(folder)
        new = {(canonicalize_name(each.name), extra) for each in wanted for extra in ("", *each.extras)}
        wanted = [each for name, extra in new - followed for each in _requirements(held[name], extra, target)]
        followed |= new


def _wheels_in(folder: Path) -> dict[str, Path]:
    return {parse_wheel_filename(wheel.name)[0]: wheel for wheel in folder.glob("*.whl")}


def _requirements(wheel: Path, extra: str, target: Target) -> list[Requirement]:
    with zipfile.ZipFile(wheel) as archive:
        info = next(each for each in zipfile.Path(archive).iterdir() if each.name.endswith(".dist-info"))
        stated = map(Requirement, PathDistribution(info).requires or ())
    return [each for each in stated if target.needs(each, extra)]


def _pinned(requirement: Requirement, target: Target) -> str:
    name = canonicalize_name(requirement.name)
    try:
        installed = Version(version(name)).public
    except PackageNotFoundError:
        return f"{name}{requirement.specifier}"
    # Plain torch is the CPU build on Windows, but on Linux brings gigabytes of CUDA.
    return f"{name}=={installed}" + ("+cpu" if (name, target.system) == ("torch", "linux") else "")


def _download(requirements: Iterable[str], folder: Path, target: Target) -> None:
    platforms = (f"--platform={platform}" for platform in _PLATFORMS[target.system])
    options = ["--only-binary=:all:", f"--python-version={target.python}", "--dest", str(folder)]
    _pip("download", *options, *platforms, *requirements)


def _pip(command: str, *arguments: str) -> None:
    call = [sys.executable, "-m", "pip", command, "--no-deps", "--quiet", "--disable-pip-version-check"]
    done = subprocess.run([*call, *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode:
        said = done.stderr.strip().rpartition("\n")[2]
        raise UserError(
            f"pip could not get a wheel. {said}\nCheck the connection and PIP_INDEX_URL. "
            "For torch on Linux, set PIP_EXTRA_INDEX_URL to PyTorch's index of CPU builds.",
            f"pip 未能取得 wheel 文件。{said}\n请检查网络和 PIP_INDEX_URL。"
            "Linux 版的 torch 还需要把 PIP_EXTRA_INDEX_URL 设为 PyTorch 的 CPU 版索引地址。",
        )
