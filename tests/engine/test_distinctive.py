from engine.distinctive import distinctive_words

PRAISE = ["橙子很新鲜，物流很快", "橙子很甜，很新鲜"] * 30


def test_a_complaints_words_stand_out_and_shared_words_do_not():
    found = distinctive_words(["橙子发霉了，我真的很生气"] * 15 + ["橙子不新鲜"] * 5, PRAISE)
    assert {word.word for word in found} == {"发霉", "生气", "不新鲜"}
    assert next(word for word in found if word.word == "发霉")[1:] == (0.75, 0.0)


def test_a_word_counts_once_however_often_one_review_repeats_it():
    assert distinctive_words(["垃圾垃圾垃圾垃圾垃圾垃圾", *PRAISE[:10]], PRAISE) == []


def test_a_word_is_given_as_it_was_written_so_that_a_search_finds_it():
    assert [word.word for word in distinctive_words(["橙子過期"] * 20, PRAISE)] == ["過期"]


def test_with_nothing_to_compare_no_word_stands_out():
    assert distinctive_words(["发霉"] * 20, []) == distinctive_words([], PRAISE) == []
