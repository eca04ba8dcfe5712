"""Pretraining BERT by AlephBERTGimmel's recipe."""
