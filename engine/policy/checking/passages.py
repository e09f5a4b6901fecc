"""A clause as the detections read it. Each reading is made once, and only when asked for."""

from collections.abc import Iterable
from functools import cached_property

from engine.errors import Message
from engine.policy.checking.penalties import Fine, find_fines
from engine.policy.checking.references import Outline
from engine.policy.checking.results import Reference, Span
from engine.policy.checking.rules import Force, Rule, find_rules
from engine.policy.checking.sentences import Sentence, split_sentences
from engine.policy.checking.wording import plain, unify
from engine.policy.documents import Clause, Document
from engine.text import normalise

_LONGEST_QUOTE = 60
_LONGEST_PIECE = 12  # sentences
_DOES: dict[Force, Message] = {
    "ban": Message("bans", "禁止"),
    "duty": Message("requires", "要求"),
    "may": Message("allows", "允许"),
    "urge": Message("encourages", "鼓励"),
    "exempt": Message("waives", "不再要求"),
    "plain": Message("provides for", "规定"),
}


class Source:
    """A document, of the library or the draft, with its passages."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._passages: dict[Clause, Passage] = {}

    def passage(self, clause: Clause) -> "Passage":
        if clause not in self._passages:
            self._passages[clause] = Passage(self, clause)
        return self._passages[clause]

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.document.clauses)

    @cached_property
    def title(self) -> str:
        return plain(normalise(self.document.title))

    @cached_property
    def words(self) -> str:
        """All of it, in which to look for a word."""
        return unify("".join([self.document.title, *(clause.text for clause in self.document.clauses)]))


class Passage:
    """`text` is the clause's `full_text`, normalised: an offset into one is an offset into the other."""

    def __init__(self, source: Source, clause: Clause, sentences: list[Sentence] | None = None) -> None:
        self.source, self.document, self.clause = source, source.document, clause
        self.text = normalise(clause.full_text)
        self.sentences = sentences or split_sentences(self.text, len(clause.lead_in))

    def pieces(self) -> list["Passage"]:
        """Itself, or a page pasted as one paragraph a few sentences at a time."""
        starts = range(0, len(self.sentences), _LONGEST_PIECE)
        if len(starts) < 2:
            return [self]
        return [Passage(self.source, self.clause, self.sentences[n : n + _LONGEST_PIECE]) for n in starts]

    @cached_property
    def rules(self) -> list[Rule]:
        return [rule for sentence in self.sentences for rule in find_rules(sentence)]

    @cached_property
    def fines(self) -> list[Fine]:
        if "罚款" not in self.text and "滞纳金" not in self.text:
            return []
        return list(find_fines(self.sentences, self.clause, self.source.outline))

    @cached_property
    def article(self) -> list["Passage"]:
        """The passages of the same article, this one among them."""
        clauses = self.source.outline.articles[self.clause.article]
        if not self.clause.article or self.document.loose:
            clauses = [clause for clause in clauses if clause.paragraph == self.clause.paragraph]
        return [self.source.passage(clause) for clause in clauses]

    @property
    def leads_in(self) -> bool:
        return self.text.endswith(":")

    @property
    def words(self) -> str:
        return plain(self.text)

    @cached_property
    def surroundings(self) -> str:
        """The words that a sentence of this clause may take as understood."""
        return f"{self.source.title},{self.words}"

    @property
    def name(self) -> str:
        return f"《{self.document.title}》{self.clause.place or self.clause.article}"

    def quote(self, span: Span) -> str:
        words = self.clause.full_text[span.start : span.end]
        return f"“{words[:_LONGEST_QUOTE]}…”" if len(words) > _LONGEST_QUOTE else f"“{words}”"

    def says(self, rule: Rule) -> Message:
        """What a rule does, as the predicate of a sentence: allows “…”."""
        stated = rule.force == "plain" or self.text[rule.cue.start : rule.cue.end] == "不"
        does = _DOES["plain" if stated else rule.force]
        after_cue = not stated and rule.span.start <= rule.cue.start and rule.cue.end < rule.span.end
        act = self.quote(Span(rule.cue.end if after_cue else rule.span.start, rule.span.end))
        return Message(f"{does.en} {act}", f"{does.zh}{act}")

    def reference(self, marks: Iterable[Span] = ()) -> Reference:
        document, clause = self.document, self.clause
        return Reference(
            title=document.title,
            article=clause.article,
            text=clause.full_text,
            place=clause.place or clause.article,
            kind=document.kind,
            territory=document.territory,
            document_id=document.id,
            marks=tuple(marks),
        )
