"""The design's scores, written with nothing but transformers, to hold the engine against."""

import torch
import transformers


def load(name, **changes):
    model = transformers.AutoModelForMaskedLM.from_pretrained(name, dtype=torch.float32, **changes)
    return model.eval(), transformers.AutoTokenizer.from_pretrained(name)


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
        for ids, position, piece in masked_inputs(tokenizer, before, form, after)
    )


@torch.no_grad()
def scores_by_layer(model, tokenizer, before, form, after):
    """For the BERT and RoBERTa families, whose head is one module."""
    head = getattr(model, "cls", None) or model.lm_head
    total = 0
    for ids, position, piece in masked_inputs(tokenizer, before, form, after):
        states = model.base_model(input_ids=ids, output_hidden_states=True).hidden_states
        total += head(torch.stack(states)[:, 0, position]).log_softmax(-1)[:, piece]
    return total.tolist()
