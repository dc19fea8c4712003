"""Score ScrapeMind on questions whose answers are known: the user's own, or a built-in suite."""

from scrapemind.evaluation.run import evaluate
from scrapemind.evaluation.scoring import Evaluation, Miss, Score

__all__ = ["Evaluation", "Miss", "Score", "evaluate"]
