"""A talk's outline from the titles of its slides."""

from collections.abc import Sequence
from dataclasses import replace

from grading.assessment import Section, Slide

# A slide that is gone sooner was only passed on the way to another.
MIN_SECONDS = 3.0


def outline_from_titles(slides: Sequence[Slide]) -> tuple[Section, ...]:
    """A slide with no title, or the same one, goes on with the section. One section is none."""
    sections: list[Section] = []
    for slide in slides:
        opens = slide.title and slide.end - slide.start >= MIN_SECONDS
        if opens and not (sections and sections[-1].title == slide.title):
            sections.append(Section(slide.start, slide.end, slide.title))
        elif sections:
            sections[-1] = replace(sections[-1], end=slide.end)
    return tuple(sections) if len(sections) > 1 else ()
