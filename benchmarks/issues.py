"""Counts the annotated complaints of the test splits that get a named issue, and not only their aspect.

python -m benchmarks.issues --data ../shared/data
"""

import argparse
from pathlib import Path

from engine.issues import is_named, name_issue
from recipes import corpora


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds aspects/")
    data = parser.parse_args().data

    print("| Data | Complaints | Named |\n|---|---|---|")
    for name in ("jd_agri", "zhijiang2019"):
        named = [
            is_named(name_issue(example.text, opinion))
            for example in corpora.opinions(data, name, "test")
            for opinion in example.opinions
            if opinion.polarity == "negative"
        ]
        print(f"| {name} | {len(named):,} | {sum(named) / len(named):.1%} |")


if __name__ == "__main__":
    main()
