"""Skip-gram word2vec with negative sampling (Mikolov et al., 2013), on whole blocks of text at once."""

import torch
from torch import Tensor
from torch.nn.functional import embedding, logsigmoid

from engine.batching import Sequences

WINDOW = 10
_NEGATIVES = 5  # for each true pair
_SHARED_NEGATIVES = 128  # drawn once a step, and weighted to stand for each pair's five
_BLOCK = 64
_COMMON = 1e-3  # tokens more frequent than this are thinned out
_PASSES, _MOST_STEPS = 5, 600
_LEARNING_RATE = 0.02


def skip_gram(texts: Sequences, entries: int, width: int, device: torch.device) -> Tensor:
    """(entries, width) vectors for the ids in `texts`, with a mean of 0 and a deviation of 1."""
    ids = texts.values.to(device).long()
    owners = torch.repeat_interleave(torch.from_numpy(texts.lengths)).to(device)
    shares = torch.bincount(ids, minlength=entries) / len(ids)
    kept = torch.rand(len(ids), device=device) < (_COMMON / shares[ids]).sqrt()
    if kept.sum() >= _BLOCK:
        ids, owners = ids[kept], owners[kept]

    places = torch.arange(min(_BLOCK, len(ids)), device=device)
    distance = (places - places.unsqueeze(1)).abs()
    nearness = (1 - (distance - 1) / WINDOW).clamp(min=0) * (distance > 0)
    blocks = min(max(len(ids) // (100 * _BLOCK), 4), 128)
    steps = min(_PASSES * len(ids) // (blocks * _BLOCK) + 1, _MOST_STEPS)

    centres = (torch.randn(entries, width, device=device) / width**0.5).requires_grad_()
    contexts = torch.zeros_like(centres, requires_grad=True)
    optimiser = torch.optim.Adam([centres, contexts], fused=True)
    noise = torch.multinomial(shares**0.75, steps * _SHARED_NEGATIVES, replacement=True).view(steps, -1)
    for step, negatives in enumerate(noise):
        rows = torch.randint(len(ids) - len(places) + 1, (blocks, 1), device=device) + places
        pairs = nearness * (owners[rows].unsqueeze(2) == owners[rows].unsqueeze(1))
        centre = embedding(ids[rows], centres)
        true = logsigmoid(centre @ embedding(ids[rows], contexts).mT)
        false = logsigmoid(-centre @ embedding(negatives, contexts).T).mean(dim=-1, keepdim=True)
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * (1 - step / steps)
        optimiser.zero_grad()
        (-(pairs * (true + _NEGATIVES * false)).sum() / rows.numel()).backward()
        optimiser.step()
    vectors = centres.detach() - centres.detach().mean(dim=0)
    return vectors / vectors.std()
