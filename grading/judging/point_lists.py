"""A list of points as people type or save it: one a line, with or without bullets and numbers."""

import re

# "3.5 volts" and "-40 degrees" begin with neither a number of the list nor a bullet.
_MARKER = re.compile(
    r"(?:[-*+–—>]+\s+|[•◦▪▫●○■□☐☑✓✔➢►·‣⁃\uf000-\uf0ff①-⑳]\s*|-(?=[^\W\d])|\[[ xX]\]\s+"  # noqa: RUF001
    r"|\d{1,2}(?:\.\d{1,2})+\.\s+|(?:[Pp]oint )?\d{1,2}\s?[.):．、）](?!\d)\s*|\d{1,2}\t"  # noqa: RUF001
    r"|[(（](?:\d{1,2}|[a-z]|[ivx]+|[一二三四五六七八九十]+)[)）]\s*"  # noqa: RUF001
    r"|(?:[a-z]|[ivx]+)[.)]\s+|[A-Z]\)\s+|[A-Z]\.\s+(?=[A-Z])|[一二三四五六七八九十]+、\s*)+"
)
_HEADING = re.compile(r"#+(?:\s.*)?|.*[:：]")  # noqa: RUF001
_OPTIONAL = re.compile(r"\s*[(\[（](?:optional|可选)[)\]）](?:\.?$|\s*)", re.IGNORECASE)  # noqa: RUF001
# A spreadsheet quotes a cell that holds a comma, and may add empty cells.
_CELL = re.compile(r'"((?:[^"]|"")*)"[,;]*|(.*?),*')


def listed_points(text: str) -> list[tuple[str, bool]]:
    """Each sentence, and whether it is required: all are but those that say "(optional)"."""
    points = []
    for line in text.replace("\ufeff", "").splitlines():
        quoted, plain = _CELL.fullmatch(line.strip()).groups()  # type: ignore[union-attr]
        line = plain if quoted is None else quoted.replace('""', '"').strip()
        marker = _MARKER.match(line)
        sentence, optional = _OPTIONAL.subn("", line[marker.end() if marker else 0 :])
        sentence = " ".join(sentence.split())
        if any(map(str.isalnum, sentence)) and not _HEADING.fullmatch(sentence):
            points.append((sentence, not optional))
    return points
