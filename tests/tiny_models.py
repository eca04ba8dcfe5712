"""Small models with random weights, and a vocabulary that spells four scripts."""

import string

import torch
import transformers

WORDS = "The the keys key to cabinet are is on table he she said that was late".split()  # noqa: SIM905
LETTERS = [
    *string.ascii_letters,
    *string.digits,
    *map(chr, range(ord("А"), ord("я") + 1)),
    *"ёЁ",
    *map(chr, range(ord("א"), ord("ת") + 1)),
    *"할머니께서오셨다왔",
]
SPECIAL = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]"]
ENTRIES = [*SPECIAL, *WORDS, *LETTERS, *(f"##{letter}" for letter in LETTERS), *string.punctuation]
LAYERS = 3
_SETTINGS = {
    "distilbert": {"hidden_dim": 48},
    "albert": {"embedding_size": 16},
    "electra": {"embedding_size": 16},
    "mobilebert": {"embedding_size": 16, "intra_bottleneck_size": 16, "true_hidden_size": 16},
    "modernbert": {"bos_token_id": 2, "eos_token_id": 3, "cls_token_id": 2, "sep_token_id": 3},
}


def save_tiny(folder, architecture="bert", *, seed=0, head=True, tokenizer=None, **settings):
    config = transformers.AutoConfig.for_model(
        architecture,
        **{
            "vocab_size": len(ENTRIES),
            "hidden_size": 32,
            "intermediate_size": 48,
            "num_attention_heads": 4,
            "num_hidden_layers": LAYERS,
            "max_position_embeddings": 512,
            "pad_token_id": 1,
            **_SETTINGS.get(architecture, {}),
            **settings,
        },
    )
    torch.manual_seed(seed)
    kind = transformers.AutoModelForMaskedLM if head else transformers.AutoModel
    model = kind.from_config(config)
    with torch.no_grad():  # biases start at 0 and norms at 1, which would hide a missing one
        for parameter in model.parameters():
            parameter += 0.15 * torch.randn_like(parameter)
    model.save_pretrained(folder)
    vocabulary = {entry: index for index, entry in enumerate(ENTRIES)}
    options = {"do_lower_case": False, **(tokenizer or {})}
    transformers.BertTokenizer(vocab=vocabulary, **options).save_pretrained(folder)
    return str(folder)
