"""Times `guandian library add` on the national library, and `guandian check` on a 200-clause draft.

python -m benchmarks.library_and_check --data ../shared/data
"""

import argparse
import gzip
import json
import tempfile
from pathlib import Path

from benchmarks.file_to_charts import timed
from engine.policy.metadata import parse_document
from tests.browser.harness import Server

CLAUSES = 200


def write_inputs(data: Path, folder: Path) -> tuple[Path, Path]:
    """The laws and administrative regulations in force, and the start of a long local regulation."""
    with gzip.open(data / "policy" / "documents.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    national = [each for each in records if each["status"] == "有效" and each["kind"] in ("法律", "行政法规")]
    local = (parse_document(each["text"]) for each in records if each["kind"] == "地方性法规")
    long = next(document for document in local if len(document.clauses) > CLAUSES)
    library, draft = folder / "national.jsonl", folder / "draft.txt"
    library.write_text("\n".join(map(json.dumps, national)), encoding="utf-8")
    draft.write_text("\n".join(long.text.split("\n")[: long.clauses[CLAUSES - 1].line]), encoding="utf-8")
    return library, draft


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    with tempfile.TemporaryDirectory() as folder:
        library, draft = write_inputs(parser.parse_args().data, Path(folder))
        store = Server(Path(folder) / "home")
        with timed("guandian library add"):
            documents = store.json("library", "add", library)
        with timed("guandian check"):
            clauses = store.json("check", draft, "--as-of", "2026-06-01")
    print(f"{len(documents)} documents, {len(clauses)} clauses")


if __name__ == "__main__":
    main()
