"""The papers' shared layers, against PyTorch's own."""

import numpy as np
import pytest
import torch
from torch.nn.functional import conv1d, cosine_similarity

from engine.batching import Sequences
from engine.networks.blocks import Convolution, SelfAttention
from engine.stop_words import stop_words
from engine.word2vec import skip_gram


@pytest.mark.parametrize(("kernel", "dilation"), [(3, 1), (5, 2), (7, 2)])
def test_a_convolution_equals_pytorchs(kernel, dilation):
    torch.manual_seed(0)
    layer, states = Convolution(4, 6, kernel, dilation), torch.randn(2, 9, 4)
    weight = layer.filters.weight.view(6, kernel, 4).mT
    expected = conv1d(states.mT, weight, layer.filters.bias, padding="same", dilation=dilation).relu().mT
    torch.testing.assert_close(layer(states, torch.ones(2, 9, dtype=torch.bool)), expected)


def test_the_attention_that_is_shown_is_the_attention_that_scores():
    torch.manual_seed(0)
    layer, states = SelfAttention(4, 6), torch.randn(2, 5, 4)
    mask = torch.arange(5) < torch.tensor([[5], [2]])
    shown = layer(states, mask, explain=True)
    torch.testing.assert_close(shown.states, layer(states, mask).states)
    assert not shown.weights[1, :, 2:].any()


def test_word2vec_brings_words_of_one_topic_together():
    torch.manual_seed(0)
    ids = torch.randint(10, (3000, 8)) + 10 * (torch.arange(3000) % 2).unsqueeze(1)
    vectors = skip_gram(Sequences(ids.flatten(), np.full(3000, 8)), 20, 16, torch.device("cpu"))
    alike = cosine_similarity(vectors[:1], vectors)
    assert alike[:10].min() > alike[10:].max()


def test_only_the_full_stop_list_drops_negation_and_contrast():
    assert {"不", "但是", "一般", "的", ","} <= stop_words("all")
    assert {"不", "但是", "一般", "的", ","} & stop_words("function") == {"的", ","}
