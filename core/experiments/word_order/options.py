"""The options that only word order has."""

from ...results.declaration import Option

UNTRAINED, LEAK = "untrained", "leak"
CONTROL = Option(
    "control",
    "Control",
    "untrained gives the model random weights. leak, with the paper's protocol, lets the word "
    "pieces show in the swapped sentences alone.",
    {UNTRAINED: "control: untrained model", LEAK: "control: what a leak can do"},
    None,
)
PRODUCT = Option(
    "product",
    "With a product",
    "lets the pair probe multiply neighbouring words' vectors. It is then more accurate, given "
    "thousands of sentences, but no longer linear.",
)
