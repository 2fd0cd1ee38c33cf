"""The files that `cies assess` reads points and misconceptions from."""

from grading.criteria import MAX_POINT_CHARACTERS, MAX_POINTS, Point
from grading.errors import BadInput
from grading.judging.point_lists import listed_points
from grading.tables.readings import read_text

ONE_A_LINE = "Save it as plain text, with one sentence a line."


def read_points(path: str) -> tuple[Point, ...]:
    text = read_text(path)
    if text.startswith("{\\rtf"):
        raise BadInput(path, f"This is rich text. {ONE_A_LINE}")
    if not (listed := listed_points(text)):
        raise BadInput(path, f"It holds no point. {ONE_A_LINE}")
    if len(listed) > MAX_POINTS:
        raise BadInput(path, f"It has {len(listed)} points, and the limit is {MAX_POINTS}.")
    for number, (sentence, _) in enumerate(listed, 1):
        if len(sentence) > MAX_POINT_CHARACTERS:
            cause = f"Point {number} is longer than {MAX_POINT_CHARACTERS} characters."
            raise BadInput(path, f"{cause} {ONE_A_LINE}")
    return tuple(Point(*each) for each in listed)
