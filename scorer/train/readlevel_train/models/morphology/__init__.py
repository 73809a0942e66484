"""Compiles the Arabic lexicon, and fits the ranker that chooses among a word's analyses."""
