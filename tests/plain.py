"""The design's scores, written with nothing but transformers, to hold the engine against."""

import torch
import transformers


def load(name, **changes):
    is_masked = "Masked" in transformers.AutoConfig.from_pretrained(name).architectures[0]
    kind = transformers.AutoModelForMaskedLM if is_masked else transformers.AutoModelForCausalLM
    model = kind.from_pretrained(name, dtype=torch.float32, **changes)
    return model.eval(), transformers.AutoTokenizer.from_pretrained(name)


def inputs(tokenizer, before, form, after):
    """(ids, the position that is read, piece) for each piece of a form."""
    kind = masked_inputs if tokenizer.mask_token else causal_inputs
    return kind(tokenizer, before, form, after)


def causal_inputs(tokenizer, before, form, after):
    """The whole sentence goes in each time, after the start token."""
    ids = [tokenizer.bos_token_id, *tokenizer(before + form + after).input_ids]
    start, stop = (len(tokenizer(text).input_ids) for text in (before.rstrip(), before + form))
    for position in range(start, stop):
        yield torch.tensor([ids]), position, ids[position + 1]


def masked_inputs(tokenizer, before, form, after):
    """(ids, position, piece) for each piece of a form. Found by counting, not by offsets."""
    ids = tokenizer(before + form + after).input_ids
    start = len(tokenizer(before.rstrip()).input_ids) - 1
    stop = len(tokenizer(before + form).input_ids) - 1
    for position in range(start, stop):
        masked = [*ids[:position], *[tokenizer.mask_token_id] * (stop - position), *ids[stop:]]
        yield torch.tensor([masked]), position, ids[position]


@torch.no_grad()
def last_layer_score(model, tokenizer, before, form, after):
    return sum(
        model(input_ids=ids).logits[0, position].log_softmax(-1)[piece].item()
        for ids, position, piece in inputs(tokenizer, before, form, after)
    )


def head_of(model):
    """From all of a model's hidden states to logits. The last has had any final norm already."""
    body = model.base_model
    names = ("ln_f", "norm", "final_norm", "final_layer_norm")
    norm = next((getattr(body, x) for x in names if hasattr(body, x)), torch.nn.Identity())
    parts = ("cls", "lm_head", "embed_out", "head", "decoder")
    head = torch.nn.Sequential(*(getattr(model, x) for x in parts if hasattr(model, x)))
    return lambda states: head(torch.cat([norm(states[:-1]), states[-1:]]))


@torch.no_grad()
def scores_by_layer(model, tokenizer, before, form, after):
    total = 0
    for ids, position, piece in inputs(tokenizer, before, form, after):
        states = model.base_model(input_ids=ids, output_hidden_states=True).hidden_states
        total += head_of(model)(torch.stack(states)[:, 0, position]).log_softmax(-1)[:, piece]
    return total.tolist()
