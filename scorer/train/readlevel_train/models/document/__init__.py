"""Models that learn from labelled documents: a document classifier, a sentence model and a lexicon."""
