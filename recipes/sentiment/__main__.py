"""Makes the default model: `teach` has fine-tuned encoders judge many texts, `distil` learns from them."""

import json
from argparse import Namespace

import numpy as np

from engine.labels import SENTIMENTS
from engine.networks.base import Schedule
from engine.training import train
from recipes import corpora
from recipes.sentiment import transfer
from recipes.teaching import arguments, credit_and_save, each_epoch, say, taught, verdicts

_SOURCES = ("shopping", "jd_rated", "jd_agri", "zhijiang2019", "weibo", "invented")


def teach(options: Namespace) -> None:
    examples, dev = transfer.labelled(options.data), transfer.dev(options.data)
    texts = [each.text for each in examples + transfer.unlabelled(options.data, options.size)]
    say(len(texts), "texts")
    answers = []
    for seed in range(options.teachers):
        schedule = Schedule(epochs=2, batch_size=192, learning_rate=6e-5, weight_decay=0.01, seed=seed)
        teacher = train(
            "reader",
            examples,
            dev,
            schedule=schedule,
            encoder=options.encoder,
            on_progress=each_epoch("teacher"),
        )
        shopping = corpora.shopping(options.data, "dev")
        chances = verdicts(teacher, [each.text for each in shopping])
        right = (chances[:, -1] > chances[:, 0]) == [each.label == "positive" for each in shopping]
        say("teacher on shopping's dev split", right.mean())
        answers.append(verdicts(teacher, texts))
        np.save(options.out / "sentiment-answers.npy", np.mean(answers, axis=0).astype(np.float16))


def distil(options: Namespace) -> None:
    labelled = transfer.labelled(options.data)
    answers = np.load(options.out / "sentiment-answers.npy").astype(float)
    examples = taught(labelled + transfer.unlabelled(options.data, options.size), answers, SENTIMENTS)
    known = examples[: len(labelled)]
    invented = {each.text for each in corpora.invented_sentiment("train")}
    examples += known + [each for each in known if each.text in invented] + transfer.feelings() * 25
    schedule = Schedule(
        options.epochs, batch_size=1024, learning_rate=5e-3, weight_decay=0.03, keep_best="loss"
    )
    dev = transfer.dev(options.data)
    model = train(
        "default", examples, dev, config=options.config, schedule=schedule, on_progress=each_epoch("student")
    )
    credit_and_save(model, _SOURCES, options.out / options.name)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("step", choices=["teach", "distil"])
    parser.add_argument("--size", type=int, default=1_800_000, help="how many variations to draw")
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--config", type=json.loads, default={}, help="JSON fields of CascadeConfig")
    parser.add_argument("--name", default="default", help="the model's folder")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    {"teach": teach, "distil": distil}[options.step](options)
