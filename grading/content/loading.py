"""Fetching and loading the text models before they are needed."""

from grading.content.judge import default_judge


def load_content_models() -> None:
    default_judge()
