"""The error that the command line shows without a traceback."""


class InputError(Exception):
    """The user's input is wrong. The message names the input, the cause and the remedy."""
