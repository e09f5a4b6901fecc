from hypothesis import given, settings
from hypothesis import strategies as st

from engine.text import is_chinese, normalise, passages, split_key, words
from engine.vocabulary import UNKNOWN, Characters

texts = st.text(st.sampled_from("好吃質量ＡaZ１ 　\n，。！😀𠮷\ud800İﬁ\x00") | st.characters(), max_size=60)
quick = settings(derandomize=True, max_examples=150, deadline=None)


@quick
@given(texts)
def test_every_word_lies_at_its_offsets(text):
    folded = normalise(text)
    assert len(folded) == len(text)
    tokens = words(text)
    readable = folded.encode("utf-8", "replace").decode()
    assert all(readable[token.start : token.end] == token.text for token in tokens)
    assert "".join("".join(token.text for token in tokens).split()) == "".join(readable.split())


@quick
@given(texts, st.integers(2, 20))
def test_passages_cover_the_text_and_keep_to_their_length(text, longest):
    pieces = [text[start:end] for start, end in passages(text, longest)]
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= longest


def test_a_passage_ends_with_its_sentence():
    assert passages("果子很甜很新鲜。就是，有点小", 12) == [(0, 8), (8, 14)]


def test_script_width_and_case_do_not_change_a_character():
    characters = Characters.learn(["质量ok,"], min_count=1)
    plain, fancy, strange = characters.encode(["质量ok,", "質量ＯK，", "𠮷"]).values.split([5, 5, 1])
    assert plain.tolist() == fancy.tolist()
    assert UNKNOWN not in plain
    assert strange.tolist() == [UNKNOWN]


def test_only_chinese_counts_as_chinese():
    assert is_chinese(["好", "iPhone Pro Max不错", "質量太差"]).all()
    assert not is_chinese(["", " ", "👍", "12345", "very good", "とても美味しかったです", "좋아요"]).any()


def test_repeats_share_a_key():
    assert split_key("很好！ＯＫ") == split_key("很 好 ok") != split_key("不好")
