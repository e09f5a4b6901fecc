"""The layers that the papers' networks share with their baselines. Each ignores padding.

Throughout, states: (batch, tokens, width) and mask: (batch, tokens).
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, scaled_dot_product_attention

KERNELS = (3, 5, 7)


class Attended(NamedTuple):
    """weights: (batch, queries, tokens), with an axis of heads before the queries where there are heads."""

    states: Tensor
    weights: Tensor


def mean_pool(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask.unsqueeze(-1)).sum(dim=1) / mask.sum(dim=1, keepdim=True)


def last_state(states: Tensor, mask: Tensor) -> Tensor:
    return states[torch.arange(len(states), device=states.device), mask.sum(dim=1) - 1]


def sinusoids(states: Tensor) -> Tensor:
    """(tokens, width): the Transformer's encoding of each position."""
    _, length, width = states.shape
    rates = 10_000 ** -(torch.arange(0, width, 2, device=states.device) / width)
    angles = torch.arange(length, device=states.device).unsqueeze(1) * rates
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)


def _attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor, explain: bool) -> Attended:
    """All three: (batch, heads, tokens, width). The weights may be left empty unless they are to explain."""
    visible = mask[:, None, None, :]
    if not (explain or queries.requires_grad):  # on a CPU the fused kernel's gradient is the slower one
        return Attended(scaled_dot_product_attention(queries, keys, values, visible), mask.new_empty(0, 1))
    scores = queries @ keys.mT / queries.shape[-1] ** 0.5
    weights = scores.masked_fill(~visible, -torch.inf).softmax(dim=-1)
    return Attended(weights @ values, weights)


class SelfAttention(nn.Module):
    """Scaled dot-product attention with one head. With `squash`, Q, K and V pass through tanh."""

    def __init__(self, width: int, attention: int, squash: bool = False) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Linear(width, 3 * attention), nn.Tanh() if squash else nn.Identity())

    def forward(self, states: Tensor, mask: Tensor, explain: bool = False) -> Attended:
        queries, keys, values = self.project(states).unsqueeze(1).chunk(3, dim=-1)
        return Attended(*(each.squeeze(1) for each in _attend(queries, keys, values, mask, explain)))


class TransformerEncoder(nn.Module):
    """Positions, multi-head self-attention and a ReLU feed-forward block (Vaswani et al., 2017)."""

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(width, 3 * width)
        self.join_heads = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width))
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(2))
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor, explain: bool = False) -> Attended:
        states = states + sinusoids(states)
        queries, keys, values = self.project(states).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        heads = _attend(queries, keys, values, mask, explain)
        states = self.norms[0](
            states + self.dropout(self.join_heads(heads.states.transpose(1, 2).flatten(2)))
        )
        return Attended(self.norms[1](states + self.dropout(self.feed_forward(states))), heads.weights)


class Convolution(nn.Module):
    """A convolution with ReLU that keeps the length.

    It is one product over windows, because cuDNN plans its own convolution anew for every length.
    """

    def __init__(self, width: int, filters: int, kernel: int, dilation: int) -> None:
        super().__init__()
        self.dilation, self.reach = dilation, dilation * (kernel // 2)
        self.filters = nn.Linear(kernel * width, filters)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        padded = pad(states * mask.unsqueeze(-1), (0, 0, self.reach, self.reach))
        windows = padded.unfold(1, 2 * self.reach + 1, 1)[..., :: self.dilation]
        return self.filters(windows.mT.flatten(2)).relu()


class Convolutions(nn.Module):
    """Convolutions of widths 3, 5 and 7, side by side or one upon another."""

    def __init__(self, width: int, filters: int, dilation: int = 1, stacked: bool = False) -> None:
        super().__init__()
        self.stacked = stacked
        self.width = filters if stacked else filters * len(KERNELS)
        self.layers = nn.ModuleList(
            Convolution(filters if stacked and depth else width, filters, kernel, dilation)
            for depth, kernel in enumerate(KERNELS)
        )

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        if not self.stacked:
            return torch.cat([layer(states, mask) for layer in self.layers], dim=-1)
        for layer in self.layers:
            states = layer(states, mask)
        return states
