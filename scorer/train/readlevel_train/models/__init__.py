"""The models: how each is built, fitted and exported."""
