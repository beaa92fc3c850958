"""Endless practice problems, and marking that follows the student's own working."""

from .choice import NEIGHBOURS
from .marking import Mark, mark, score
from .problems import Problem, generate, is_fair
from .topics import TOPICS

__all__ = ["NEIGHBOURS", "TOPICS", "Mark", "Problem", "generate", "is_fair", "mark", "score"]
