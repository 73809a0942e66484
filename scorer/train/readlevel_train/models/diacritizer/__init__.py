"""The Arabic diacritizer."""
