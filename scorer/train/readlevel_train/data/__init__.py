"""Reads corpora and word lists, and prepares them for training."""
