"""Shorthands for filling a dataset and working through a queue."""

import pytest

from guandian.services import label_files, labelling
from tests.annotation.invented import labelled_file, slang_rows


@pytest.fixture
def shop(import_rows):
    return import_rows([text for text, _ in slang_rows(120)])


@pytest.fixture
def import_labels(workspace, user):
    return lambda rows, name="taught", by=user, **options: label_files.import_labels(
        workspace, by, name, labelled_file(rows, **options)
    )


@pytest.fixture
def work(workspace):
    """Labels up to `count` items of a queue, and returns their turns."""

    def run(person, queue, count=1000, label=lambda item: "positive"):
        done = []
        while len(done) < count and (turns := labelling.take_hand(workspace, person, queue).turns):
            for turn in turns[: count - len(done)]:
                labelling.answer(workspace, person, queue, turn.item.id, label(turn.item), None)
                done.append(turn)
        return done

    return run
