"""Scoring, explanation and stance."""

import time
from collections.abc import Sequence

from benchmarks.timing import programs
from benchmarks.timing.desk import Desk
from benchmarks.timing.steps import Note, Step, command
from db.statements import batches

_SINGLES = 300
_BATCH = 1000
_PAIR = {"sentence": "禁止破坏湿地", "target": "湿地"}


def _score_command(desk: Desk) -> Sequence[object]:
    return "score", desk.inputs.review_file("csv", desk.inputs.size.texts), "--json"


def _load_the_programs_models(desk: Desk) -> None:
    desk.python(programs.score, desk.inputs.texts[:1])
    desk.python(programs.stance, [_PAIR["sentence"]], [_PAIR["target"]])


def _load_the_servers_models(desk: Desk) -> None:
    desk.post("/score", json={"texts": desk.inputs.texts[:1]})
    desk.post("/stance", json={"pairs": [_PAIR]})


def _post_batches(desk: Desk) -> None:
    for texts in batches(desk.inputs.texts, _BATCH):
        desk.post("/score", json={"texts": texts})


def _post_singly(desk: Desk) -> Note:
    milliseconds = []
    for text in desk.inputs.texts[:_SINGLES]:
        start = time.perf_counter()
        desk.post("/score", json={"texts": [text]})
        milliseconds.append(1000 * (time.perf_counter() - start))
    return Note.of_latencies(milliseconds)


def _try_it(desk: Desk) -> None:
    desk.app.page.get_by_role("textbox", name="Text").fill(desk.inputs.long_text)
    desk.app.click("Analyse")


def _program_stance(desk: Desk) -> None:
    desk.python(programs.stance, *desk.inputs.pairs.to_dict("list").values())


def _post_pairs(desk: Desk) -> None:
    desk.post("/stance", json={"pairs": desk.inputs.pairs.to_dict("records")})


def _upload_pairs(desk: Desk) -> None:
    desk.app.open("stance")
    desk.app.click("From a table", "tab")
    desk.app.upload(desk.inputs.pair_file, within=".st-key-stance-table")
    desk.app.settle()


STEPS = [
    command("Score, with opinions", _score_command),
    Step(
        "Score, with opinions",
        "Python",
        lambda desk: desk.python(programs.score, desk.inputs.texts),
        _load_the_programs_models,
    ),
    Step(
        "Score, sentiment alone", "Python", lambda desk: desk.python(programs.score, desk.inputs.texts, False)
    ),
    Step(f"Score, with opinions, {_BATCH:,} a request", "API", _post_batches, _load_the_servers_models),
    Step(f"Score up to {_SINGLES}, one a request", "API", _post_singly),
    command("Explain", lambda desk: ("explain", "--json", "--", desk.inputs.long_text)),
    Step("Explain", "Python", lambda desk: desk.python(programs.explain, desk.inputs.long_text)),
    Step("Explain", "API", lambda desk: desk.post("/explain", json={"text": desk.inputs.long_text})),
    Step("Explain, with three models", "browser", _try_it, lambda desk: desk.app.open("try_it")),
    command("Stance", lambda desk: ("stance", desk.inputs.pair_file, "--json")),
    Step("Stance", "Python", _program_stance),
    Step("Stance", "API", _post_pairs),
    Step("Stance, to the grid", "browser", lambda desk: desk.app.click("Analyse the table"), _upload_pairs),
]
