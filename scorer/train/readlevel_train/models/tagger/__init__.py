"""The tagger that finds words, parts of speech and dependency heads in Vietnamese and English."""
