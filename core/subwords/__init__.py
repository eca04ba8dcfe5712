"""Vocabularies without their models: published ones, and ones trained here."""
