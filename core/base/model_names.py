"""The models that the project knows by name."""

BERT = "google-bert/bert-base-cased"
BERT_UNCASED = "google-bert/bert-base-uncased"
MBERT = "google-bert/bert-base-multilingual-cased"
XLM_R = "FacebookAI/xlm-roberta-base"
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
    RUBERT: "RuBERT",
    KOREAN_BERT: "BERT-Kor",
    HEBERT: "heBERT",
    ALEPHBERT: "AlephBERT",
    ALEPHBERT_GIMMEL: "AlephBERTGimmel",
}
SHIPPED_MODELS = (BERT, XLM_R, MBERT, BERT_UNCASED)  # those that the shipped results are for
# The one language that each of these was trained on.
MONOLINGUAL = {
    **dict.fromkeys((BERT, BERT_UNCASED), "en"),
    **dict.fromkeys((HEBERT, ALEPHBERT, ALEPHBERT_GIMMEL), "he"),
    RUBERT: "ru",
    KOREAN_BERT: "ko",
}


def label(name: str) -> str:
    """The short name for a chart, with any revision."""
    model, at, revision = name.partition("@")
    return LABELS.get(model, model) + at + revision
