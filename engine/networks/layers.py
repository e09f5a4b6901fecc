"""Layers that several networks share. Each ignores padding, so a text scores the same in any batch."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from engine.vocabulary import PADDING, UNKNOWN


class Pooled(NamedTuple):
    """vector: (batch, width); weights: (batch, tokens)."""

    vector: Tensor
    weights: Tensor


def attend(states: Tensor, scores: Tensor, mask: Tensor) -> Pooled:
    """Pools by the softmax of `scores`. states: (batch, tokens, width); scores, mask: (batch, tokens)."""
    weights = scores.masked_fill(~mask, -torch.inf).softmax(dim=-1)
    return Pooled((weights.unsqueeze(1) @ states).squeeze(1), weights)


def max_pool(states: Tensor, mask: Tensor) -> Tensor:
    """states: (batch, tokens, width); mask: (batch, tokens)."""
    return states.masked_fill(~mask.unsqueeze(-1), -torch.inf).amax(dim=1)


class TokenDropout(nn.Dropout):
    """In training, reads a share of the tokens as unknown, so that no single one is leaned on."""

    def forward(self, ids: Tensor) -> Tensor:
        if not (self.training and self.p):
            return ids
        return ids.masked_fill((torch.rand_like(ids, dtype=torch.float) < self.p) & (ids != PADDING), UNKNOWN)


class AttentionPool(nn.Module):
    """Pools a text by a learned score for each token."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Linear(width, 1, bias=False)

    def forward(self, states: Tensor, mask: Tensor) -> Pooled:
        """states: (batch, tokens, width); mask: (batch, tokens)."""
        return attend(states, self.score(states).squeeze(-1), mask)


def run_lstm(lstm: nn.LSTM, states: Tensor) -> Tensor:
    """In full precision: autocast may give cuDNN's LSTM float16, in which unscaled gradients vanish."""
    with torch.autocast(states.device.type, enabled=False):
        return lstm(states.float())[0]


class BiLSTM(nn.Module):
    """Two one-way LSTMs: packed sequences would mask padding too, but miss the CPU's fast kernel."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(width, hidden, batch_first=True)
        self.back = nn.LSTM(width, hidden, batch_first=True)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """states: (batch, tokens, width); mask: (batch, tokens). Gives (batch, tokens, 2 * hidden)."""
        size, length = mask.shape
        places = torch.arange(length, device=mask.device)
        mirror = torch.where(mask, mask.sum(dim=1, keepdim=True) - 1 - places, places)
        mirror = (mirror + length * torch.arange(size, device=mask.device).unsqueeze(1)).flatten()

        def reverse(each: Tensor) -> Tensor:
            return each.flatten(0, 1).index_select(0, mirror).view(size, length, -1)

        ahead, back = run_lstm(self.ahead, states), run_lstm(self.back, reverse(states))
        return torch.cat([ahead, reverse(back)], dim=-1)
