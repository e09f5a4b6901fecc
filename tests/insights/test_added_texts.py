from guandian.services import datasets, texts
from guandian.services.insights import screening
from guandian.services.insights.attention import attention
from guandian.services.items import Filter


def test_texts_from_a_table_of_labels_are_screened_like_imported_ones(workspace, user):
    dataset = datasets.open_dataset(workspace, user, "shop")
    texts.add_texts(workspace, user, dataset.id, ["太差了，全都发霉了，再也不买了", "很好喝"])
    assert attention(workspace, user, Filter((dataset.id,))).hazards.count == 1


def test_a_slow_screening_keeps_what_a_later_one_found(workspace, user, monkeypatch):
    dataset = datasets.open_dataset(workspace, user, "shop")
    clusters = screening.clusters

    def overtaken(minima):
        monkeypatch.undo()
        texts.add_texts(workspace, user, dataset.id, ["太差了，全都发霉了，再也不买了"])
        return clusters(minima)

    monkeypatch.setattr(screening, "clusters", overtaken)
    texts.add_texts(workspace, user, dataset.id, ["很好喝"])
    assert attention(workspace, user, Filter((dataset.id,))).hazards.count == 1
