"""Routes that run a model on texts and store nothing."""

from fastapi import APIRouter
from pydantic import Field

from guandian.api.admission import Acting
from guandian.api.shapes import Aspect, Batch, Input, Name, Output, Results, Sentiment, Stance, Text
from guandian.services import posted_reviews, scoring

router = APIRouter(tags=["Verdicts"])


class ModelChoice(Input):
    model: Name | None = Field(None, description="A `key` from /models. Default: the model in use.")


class Texts(ModelChoice):
    texts: Batch[Text] = Field(examples=[["物流很快，就是果子太小"]])
    aspects: bool = Field(True, description="Whether to find the opinions too.", strict=True)


class Scored(Output):
    """A placeholder, which the shop wrote for a silent shopper, and an empty text get no verdict."""

    label: Sentiment | None
    confidence: float | None
    score: float | None = Field(description="From 0, negative, to 1, positive.")
    placeholder: bool
    aspects: list[Aspect] | None


class Pair(Input):
    sentence: Text = Field(examples=["禁止破坏湿地"])
    target: Text = Field(examples=["湿地"])


class Pairs(ModelChoice):
    pairs: Batch[Pair]


class Stood(Output):
    label: Stance
    confidence: float


class Question(ModelChoice):
    text: Text = Field(examples=["包装很好，但是不甜"])
    target: Text | None = Field(None, description="With one, the stance toward it is explained.")


class Word(Output):
    start: int
    end: int
    attention: float
    contribution: float = Field(description="Above 0, the word pushes toward positive or support.")


class Explained(Output):
    label: str
    confidence: float
    score: float
    probabilities: dict[str, float]
    spans: list[Word]


@router.post("/score", response_model=Results[Scored])
def score(acting: Acting, given: Texts) -> object:
    """Each review's sentiment and opinions."""
    return {"results": posted_reviews.score_reviews(*acting, given.texts, given.model, given.aspects)}


@router.post("/stance", response_model=Results[Stood])
def stance(acting: Acting, given: Pairs) -> object:
    """What each sentence does to its target."""
    sentences, targets = [each.sentence for each in given.pairs], [each.target for each in given.pairs]
    found = scoring.stance_of(*acting, sentences, targets, given.model)
    verdicts = zip(found.labels, found.confidence.tolist(), strict=True)
    return {"results": [{"label": label, "confidence": confidence} for label, confidence in verdicts]}


@router.post("/explain", response_model=Explained)
def explain(acting: Acting, given: Question) -> object:
    """The verdict on one text, and what each of its words did."""
    return scoring.explain_text(*acting, given.text, given.target, given.model)
