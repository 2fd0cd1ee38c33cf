"""What can be made only once both the slides and the speech are there."""

from dataclasses import replace

from grading.content.embeddings import with_sentences
from grading.content.outline import outline
from grading.content.slides.mending import mend
from grading.content.slides.titles import outline_from_titles
from grading.features import Features


def completed(features: Features) -> Features:
    """With a mended transcript, its sentences' embeddings, and the outline."""
    features = with_sentences(replace(features, words=mend(features.words, features.slides)))
    return replace(features, outline=outline_from_titles(features.slides) or outline(features))
