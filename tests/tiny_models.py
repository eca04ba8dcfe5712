"""Small models with random weights, and a vocabulary that spells four scripts."""

import string

import tokenizers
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
    "modernbert": {"bos_token_id": 2, "eos_token_id": 3, "cls_token_id": 2, "sep_token_id": 3}
    | {"local_attention": 6},
    "llama": {"num_key_value_heads": 2, "tie_word_embeddings": True},
    "qwen2": {"num_key_value_heads": 1},
    "qwen3": {"num_key_value_heads": 2, "head_dim": 16},
    "opt": {"ffn_dim": 48, "word_embed_proj_dim": 32},
    "gemma2": {"num_key_value_heads": 2, "head_dim": 8, "final_logit_softcapping": 3.0},
    "gptj": {"rotary_dim": 4},
}
CAUSAL = ["gpt2", "gpt_neox", "llama", "qwen2", "qwen3", "opt", "gemma2", "gptj", "phi"]
START = "<|endoftext|>"


def byte_tokenizer():
    """As GPT-2's. Each of WORDS is one piece, and other words fall into a few."""
    tokenizer = tokenizers.ByteLevelBPETokenizer()
    text = [*WORDS, *(f" {word}" for word in WORDS)]
    tokenizer.train_from_iterator(text, 1000, 1, show_progress=False, special_tokens=[START])
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer._tokenizer, bos_token=START, eos_token=START
    )


def save_tiny(folder, architecture="bert", *, seed=0, head=True, tokenizer=None, **settings):
    is_causal = architecture in CAUSAL
    if is_causal:
        own = byte_tokenizer()
        settings = {"vocab_size": len(own), "bos_token_id": 0, "eos_token_id": 0, **settings}
    else:
        vocabulary = {entry: index for index, entry in enumerate(ENTRIES)}
        options = {"do_lower_case": False, **(tokenizer or {})}
        own = transformers.BertTokenizer(vocab=vocabulary, **options)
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
    kind = transformers.AutoModelForCausalLM if is_causal else transformers.AutoModelForMaskedLM
    model = (kind if head else transformers.AutoModel).from_config(config)
    with torch.no_grad():  # biases start at 0 and norms at 1, which would hide a missing one
        for parameter in model.parameters():
            parameter += 0.15 * torch.randn_like(parameter)
    model.save_pretrained(folder)
    own.save_pretrained(folder)
    return str(folder)
