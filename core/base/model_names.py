"""The models that the project knows by name."""

BERT = "google-bert/bert-base-cased"
BERT_UNCASED = "google-bert/bert-base-uncased"
MBERT = "google-bert/bert-base-multilingual-cased"
XLM_R = "FacebookAI/xlm-roberta-base"
MODERNBERT = "answerdotai/ModernBERT-base"
GPT2 = "openai-community/gpt2"
SMOLLM2 = "HuggingFaceTB/SmolLM2-135M"
PYTHIA = "EleutherAI/pythia-70m"
RUBERT = "DeepPavlov/rubert-base-cased"
KOREAN_BERT = "kykim/bert-kor-base"
HEBERT = "avichr/heBERT"
ALEPHBERT = "onlplab/alephbert-base"
ALEPHBERT_GIMMEL = "dicta-il/alephbertgimmel-base"
LABELS = {
    BERT: "BERT cased",
    BERT_UNCASED: "BERT uncased",
    XLM_R: "XLM-R",
    MBERT: "mBERT",
    MODERNBERT: "ModernBERT",
    GPT2: "GPT-2",
    SMOLLM2: "SmolLM2",
    PYTHIA: "Pythia 70M",
    RUBERT: "RuBERT",
    KOREAN_BERT: "BERT-Kor",
    HEBERT: "heBERT",
    ALEPHBERT: "AlephBERT",
    ALEPHBERT_GIMMEL: "AlephBERTGimmel",
}
SHIPPED_MODELS = (BERT, XLM_R, MBERT, BERT_UNCASED, GPT2)  # those that have shipped results
# The one language that each of these was trained on.
MONOLINGUAL = {
    **dict.fromkeys((BERT, BERT_UNCASED, MODERNBERT, GPT2, SMOLLM2, PYTHIA), "en"),
    **dict.fromkeys((HEBERT, ALEPHBERT, ALEPHBERT_GIMMEL), "he"),
    RUBERT: "ru",
    KOREAN_BERT: "ko",
}


def label(name: str) -> str:
    """The short name for a chart, with any revision."""
    model, at, revision = name.partition("@")
    return LABELS.get(model, model) + at + revision


def leftwards(name: str) -> str:
    """What a reader has to know of a causal model."""
    return f"{label(name)} reads only leftwards: it predicts each word from the words before it."
