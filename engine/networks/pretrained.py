"""A Hugging Face encoder as a network's body.

Chinese encoders read one character a token, so only those rows of the embedding are kept. The
saved model then needs no tokenizer, and its attention lines up with the text.
"""

from dataclasses import replace
from types import ModuleType

import torch
from torch import Tensor, nn

from engine.errors import UserError
from engine.networks.base import Network, Schedule
from engine.networks.bodies import SEPARATOR, START, Body, BodyConfig
from engine.text import PLANES, normalise
from engine.vocabulary import PADDING, Characters

FINE_TUNING = Schedule(epochs=3, batch_size=32, learning_rate=4e-5, weight_decay=0.01)


def _transformers() -> ModuleType:
    try:
        import transformers
    except ImportError as error:
        raise UserError(
            'Pretrained encoders need an extra. In the project folder, run: pip install ".[encoder]"',
            '使用预训练编码器需要安装附加组件。请在项目文件夹中运行：pip install ".[encoder]"',
        ) from error
    return transformers


class PretrainedBody(Body):
    def __init__(self, config: BodyConfig, characters: int) -> None:
        super().__init__(config)
        library = _transformers()
        settings = library.AutoConfig.for_model(**config.pretrained or {})
        self.encoder = library.AutoModel.from_config(settings).float()
        self.width = self.encoder.config.hidden_size
        size = self.encoder.get_input_embeddings().embedding_dim
        self.embedding = nn.Embedding(characters, size, padding_idx=PADDING)
        self.encoder.set_input_embeddings(nn.Embedding(1, size))

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return self.encoder(inputs_embeds=vectors, attention_mask=mask).last_hidden_state


def start_from(name: str, network_class: type[Network], classes: int) -> Network:
    """A network whose body is the encoder in the folder, or on Hugging Face, of that name."""
    library = _transformers()
    try:
        tokenizer = library.AutoTokenizer.from_pretrained(name)
        source = library.AutoModel.from_pretrained(name, use_safetensors=True)
    except (OSError, ValueError) as error:
        raise UserError(
            f"The encoder {name} could not be loaded: {error}", f"无法加载编码器 {name}：{error}"
        ) from error
    rows = {START: tokenizer.cls_token_id, SEPARATOR: tokenizer.sep_token_id} | {
        token: row
        for token, row in sorted(tokenizer.get_vocab().items())
        if len(token) == 1 and normalise(token) == token and ord(SEPARATOR) < ord(token) < PLANES - 1
    }
    config = replace(network_class.Config(), pretrained=source.config.to_diff_dict())
    network = network_class(config, {"characters": Characters(list(rows))}, classes)
    body = next(module for module in network.modules() if isinstance(module, PretrainedBody))
    kept = torch.tensor([tokenizer.pad_token_id, tokenizer.unk_token_id, *rows.values()])
    body.embedding.weight.data.copy_(source.get_input_embeddings().weight[kept])
    source.set_input_embeddings(body.encoder.get_input_embeddings())
    body.encoder.load_state_dict(source.state_dict())
    return network
