"""The one way to say no."""


class RefusalError(ValueError):
    """Input that cannot be used. The message says why, in words fit to show to a student."""
