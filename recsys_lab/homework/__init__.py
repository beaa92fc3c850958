"""Work for an instructor to set: question banks, printed sheets and their keys."""

from .banks import question_bank

__all__ = ["question_bank"]
