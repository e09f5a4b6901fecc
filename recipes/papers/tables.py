"""The results as Markdown tables, beside the papers' own figures."""

from collections.abc import Mapping
from typing import Any

from recipes.papers.plan import runs

Results = Mapping[str, Mapping[str, Any]]

# Accuracy, precision, recall and F1 in percent, as far as a paper gives them.
_PUBLISHED = {
    "fruit": {
        "agrimfln": "92.92 / 92.49 / 93.54 / 92.97",
        "lstm": "90.21 / - / - / 90.27",
        "bilstm": "90.99 / - / - / 90.85",
        "transformer": "91.20 / - / - / 90.57",
    },
    "shopping": {
        "sac-bilstm": "94.63 / 94.69 / 94.09 / 94.64",
        "word-cnn": "91.88",
        "character-cnn": "92.09",
        "multichannel-cnn": "93.36",
        "dccnn": "93.72",
        "bilstm-then-cnn": "93.51",
        "bilstm-beside-cnn": "93.50",
    },
    "food-delivery": {
        "sac-bilstm": "87.76 / 86.36 / 89.80 / 88.04",
        "word-cnn": "83.76",
        "character-cnn": "84.64",
        "multichannel-cnn": "84.94",
        "dccnn": "85.64",
        "bilstm-then-cnn": "85.39",
        "bilstm-beside-cnn": "85.51",
    },
    "weibo": {"sac-bilstm": "97.75 / 99.40 / 95.92 / 97.63"},
    "by-sentence": {
        "target-fusion": "94.47 / - / - / 94.84",
        "bilstm-attention": "89.95",
        "textcnn": "85.43",
    },
}
_TITLES = {
    "shopping": "Shopping reviews",
    "fruit": "Fruit reviews",
    "food-delivery": "Food delivery",
    "weibo": "Weibo",
    "weibo-without-codes": "Weibo without its emoticon codes",
    "by-sentence": "Title data, split by sentence",
    "by-target": "Title data, split by target",
    "jd-agri": "Aspects of farm products",
    "asap": "Aspects of restaurants",
}
_HEAD = (
    "| Network | Settings | Dev | Accuracy | Precision | Recall | F1 | Published |\n"
    "|---|---|--:|--:|--:|--:|--:|---|"
)


def chosen(results: Results, data: str, architecture: str) -> str:
    """The name of the finished run that did best on dev. A tie goes to the earlier in the plan."""
    rivals = [run.name for run in runs() if run[:2] == (data, architecture) and run.name in results]
    return max(rivals, key=lambda name: results[name]["dev"]["accuracy"])


def markdown(results: Results) -> str:
    """A table for each data set. Where a network ran with several settings, dev's choice is in bold."""
    groups: dict[str, dict[str, list[Mapping[str, Any]]]] = {}
    for run in runs():
        if run.name in results:
            groups.setdefault(run.data, {}).setdefault(run.architecture, []).append(results[run.name])
    lines = []
    for data, networks in groups.items():
        lines += [f"### {_TITLES[data]} (`{data}`)", "", _HEAD]
        for architecture, variants in networks.items():
            for result in variants:
                best = result["name"] == chosen(results, data, architecture)
                figures = [
                    f"{100 * each:.2f}" for each in (result["dev"]["accuracy"], *result["test"].values())
                ]
                variant = f"**{result['variant']}**" if best and len(variants) > 1 else result["variant"]
                published = _PUBLISHED.get(data, {}).get(architecture, "") if best else ""
                lines.append("| " + " | ".join([f"`{architecture}`", variant, *figures, published]) + " |")
        lines.append("")
    return "\n".join(lines)
