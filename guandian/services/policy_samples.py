"""The invented library and draft with which an official can try the tools."""

from pathlib import Path

from engine import policy
from engine.policy.reading import files_in
from guandian.services import checks, documents, libraries, stance
from guandian.services.datasets import Dataset
from guandian.users import User
from guandian.workspace import Workspace

_SAMPLES = Path(policy.__file__).with_name("samples")
_LIBRARY = "示例文件库（虚构）"


def add_sample_library(workspace: Workspace, user: User) -> libraries.Library:
    """A library apart, so that no invented law is ever cited against a real draft."""
    library = libraries.open_library(workspace, user, _LIBRARY, sample=True)
    documents.add_documents(workspace, user, library.id, files_in(_SAMPLES / "library"))
    return libraries.get_library(workspace, user, library.id)


def check_sample(workspace: Workspace, user: User) -> checks.Check:
    library = add_sample_library(workspace, user)
    draft = checks.Draft(_sample("draft.txt"))
    return checks.run_check(workspace, user, draft, library.id, checks.find_draft(workspace, user, draft))


def analyse_sample(workspace: Workspace, user: User) -> Dataset:
    add_sample_library(workspace, user)
    return stance.analyse_text(
        workspace, user, _sample("stance.txt"), ["网箱养殖", "生态养殖", "志愿服务", "河湖污染"]
    )


def _sample(name: str) -> str:
    return (_SAMPLES / name).read_text(encoding="utf-8")
