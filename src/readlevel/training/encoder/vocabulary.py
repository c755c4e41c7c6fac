"""Training only the embeddings of the tokens that occur."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from readlevel.models.windows import Text


class _SeenRows(nn.Module):
    _places: Tensor

    def __init__(self, table: nn.Embedding, seen: Tensor) -> None:
        super().__init__()
        self.table = table.requires_grad_(False)
        self.rows = nn.Parameter(table.weight[seen])
        places = torch.full((table.num_embeddings,), -1, device=seen.device)
        places[seen] = torch.arange(len(seen), device=seen.device)
        self.register_buffer("_places", places, persistent=False)

    def forward(self, ids: Tensor) -> Tensor:
        places = self._places[ids]
        rows = nn.functional.embedding(places.clamp_min(0), self.rows)
        return torch.where(places[..., None] < 0, self.table(ids), rows)


@contextmanager
def seen_tokens_only(encoder: PreTrainedModel, texts: Sequence[Text]) -> Iterator[None]:
    """Without weight decay, AdamW leaves the other rows as they are, so the result is the same.

    Two thirds of XLM-R's weights are embeddings, and a corpus of sentences uses 3% of them.
    """
    table = encoder.get_input_embeddings()
    if type(table) is not nn.Embedding:
        yield
        return
    ids = {token for text in texts for window in text for token in window} - {table.padding_idx}
    seen = torch.tensor(sorted(ids), device=table.weight.device)
    trained = _SeenRows(table, seen)
    encoder.set_input_embeddings(trained)
    try:
        yield
    finally:
        table.weight[seen] = trained.rows.detach()
        encoder.set_input_embeddings(table.requires_grad_(True))
