"""The sentence model of the built-in level bundles: a small network that learns from people and a teacher."""
