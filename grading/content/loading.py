"""Fetching and loading the text models before they are needed."""

from grading.content.judge import default_judge
from grading.content.models.embedder import load_embedder


def load_content_models() -> None:
    load_embedder()
    default_judge()
