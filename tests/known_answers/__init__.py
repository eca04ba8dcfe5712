"""Everyday sentences, and what each instrument makes of them."""
