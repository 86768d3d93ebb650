"""The one error that users are meant to see."""


class InputError(ValueError):
    """Something the user gave cannot be used. The text names the cause and the remedy."""
