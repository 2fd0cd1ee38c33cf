"""What Qualtrics, SurveyMonkey, Microsoft Forms and Wenjuanxing add to the answers."""

import re

from grading.messages import translatable
from grading.tables.sheets import Row, Sheet
from grading.tables.vocabulary import VERDICTS, bare, grade_key, is_rating_word

# By `bare`. One of these shows that a tool wrote the sheet.
SIGNS = re.compile(
    r"(response|respondent|collector)id|ipaddress|recordeddate|distributionchannel|userlanguage"
    r"|location(latitude|longitude)|completiontime|durationinseconds|提交答卷时间|所用时间|来自ip"
)
# Without such a sign, "Progress" may as well head a rating.
OTHERS = re.compile(
    r"status|responsetype|progress|finished|duration|(start|end|lastmodified)(date|time)"
    r"|recipient(firstname|lastname|email)|external(data)?reference|customdata\d+|totalpoints"
    r"|q(recaptcha|relevantid|ballotbox|duplicate)\w*|序号|来源(详情)?|总分"
)
IMPORT_ID = '{"ImportId"'
# Qualtrics's Status of a preview, a test or spam, as a code or in words.
NOT_REAL = re.compile(r"1|2|8|9|12|17|40|.*\b(preview|test|spam)")
TRIAL = translatable("The survey tool marks it as a preview, a test or spam.")
UNFINISHED = translatable("The survey tool marks it as unfinished.")
SECOND_HEADER = translatable("It is one of the survey tool's rows of headings.")


def tool_columns(sheet: Sheet) -> list[int]:
    # The brackets of "Duration (in seconds)" are what tells it from a question.
    names = [bare(name.replace("(in seconds)", "in seconds")) for name in sheet.header]
    if not any(map(SIGNS.fullmatch, names)):
        return []
    return [at for at, name in enumerate(names) if SIGNS.fullmatch(name) or OTHERS.fullmatch(name)]


def without_tool_rows(sheet: Sheet) -> Sheet:
    own = tool_columns(sheet)
    return _without_trials(_without_headings(sheet, own), own)


def _without_trials(sheet: Sheet, own: list[int]) -> Sheet:
    """Only Qualtrics marks them. Without its Finished, a Status may be the rater's own."""
    if "finished" not in (bare(sheet.header[at]) for at in own):
        return sheet

    def why(row: Row) -> str | None:
        said = {bare(sheet.header[at]): grade_key(row.cells[at]) for at in own}
        if NOT_REAL.fullmatch(said.get("status") or said.get("responsetype", "")):
            return TRIAL
        return UNFINISHED if VERDICTS.get(said.get("finished", "")) == 0 else None

    return sheet.without(why)


def _without_headings(sheet: Sheet, own: list[int]) -> Sheet:
    """Under the header may come each question's wording, and then Qualtrics's codes."""

    def is_wording(row: Row) -> bool:
        has_answers = any(cell.isdigit() or is_rating_word(cell) for cell in row.cells)
        return bool(own) and not (has_answers or any(re.search(r"\d", row.cells[at]) for at in own))

    top = sheet.rows[:2]
    codes = [row.number for row in top if any(cell.startswith(IMPORT_ID) for cell in row.cells)]
    last = max([*codes, *(row.number for row in top[:1] if is_wording(row))], default=0)
    return sheet.without(lambda row: SECOND_HEADER if row.number <= last else None)
