"""The offline bundle, built by the real pip from a folder of tiny wheels."""

import os
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

import pip
import pytest

from engine.errors import UserError
from guandian import bundle
from guandian.bundle.wheels import Target

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
TORCH = version("torch").partition("+")[0]


def wheel(folder, name, release, requires=(), tag="py3-none-any", files=None):
    path, info = folder / f"{name}-{release}-{tag}.whl", f"{name}-{release}.dist-info"
    stated = "".join(f"Requires-Dist: {each}\n" for each in requires)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {release}\n{stated}"
        )
        archive.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
        archive.writestr(f"{info}/RECORD", "")
        for inside, content in (files or {}).items():
            archive.writestr(inside, content)
    return path


@pytest.fixture
def build(tmp_path, monkeypatch):
    index = tmp_path / "index"
    index.mkdir()
    for name, value in {"CONFIG_FILE": os.devnull, "NO_INDEX": "1", "FIND_LINKS": str(index)}.items():
        monkeypatch.setenv(f"PIP_{name}", value)
    home = Path(pip.__file__).parent
    sources = (each for each in home.rglob("*") if each.is_file() and each.suffix != ".pyc")
    wheel(
        index,
        "pip",
        version("pip"),
        files={f"pip/{each.relative_to(home)}": each.read_bytes() for each in sources},
    )
    wheel(index, "torch", TORCH, ["cuda_stuff"], "py3-none-manylinux_2_28_x86_64")
    wheel(index, "torch", f"{TORCH}+cpu", [], "py3-none-manylinux_2_28_x86_64")
    wheel(index, "torch", TORCH, ['cuda_stuff; platform_system == "Linux"'], "py3-none-win_amd64")
    wheel(
        index,
        "driver",
        "1",
        ['fast; extra == "binary"', 'zones; sys_platform == "win32"', 'cuda_stuff; extra == "gpu"'],
    )
    for name in ("fast", "zones", "cuda_stuff"):
        wheel(index, name, "1", files={f"{name}.py": ""})

    def run(system, requires=("torch", "driver[binary]"), python=PYTHON):
        program = {"guandian/__main__.py": "import fast, sys; print(*sys.argv[1:])"}
        own = wheel(tmp_path, "guandian", "0.1", requires, files=program)
        return bundle.build(tmp_path / "new" / "办公室 bundle", Target(system, python), own, print)

    return run


@pytest.mark.parametrize(("system", "more"), [("linux", set()), ("windows", {"zones"})])
def test_a_bundle_holds_what_its_own_system_needs_and_no_cuda(build, system, more):
    wheels = (build(system).parent / "wheels").glob("*.whl")
    assert {each.name.split("-")[0] for each in wheels} == {
        "guandian",
        "pip",
        "torch",
        "driver",
        "fast",
        *more,
    }


def test_a_missing_wheel_is_named_and_leaves_no_folder(build, tmp_path):
    with pytest.raises(UserError, match="nowhere"):
        build("linux", ["nowhere"])
    assert list((tmp_path / "new").iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="runs the Linux launcher")
def test_the_launcher_installs_once_and_then_is_the_command(build):
    launcher = build("linux", ["driver[binary]"])
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    first, second = (
        subprocess.run([launcher, *arguments], env=environment, capture_output=True, encoding="utf-8")
        for arguments in ([], ["score", "评论 1.csv"])
    )
    assert (first.stdout, "Installing" in first.stderr) == ("serve\n", True)
    assert (second.stdout, second.stderr) == ("score 评论 1.csv\n", "")


def test_the_launcher_names_the_python_that_it_needs(build):
    start = build("windows", [], python="3.99").with_name("start.py")
    done = subprocess.run([sys.executable, "-X", "utf8", start], capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and "Install Python 3.99" in done.stderr
