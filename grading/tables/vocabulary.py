"""The headings, grades and ratings that every sheet may use, in English and Chinese."""

import re
import unicodedata
from functools import lru_cache
from math import isnan

from grading.tables.cells import folded, number

LONGEST_HEADING = 100
# Each is matched against a whole heading as `bare` gives it, also in the plural.
HEADINGS = {
    "login": r"username|(sis)?login(id|name)?|signinname|signsinas|netid|用户名|账号|帐号|登录名",
    "email": r"(student|school|university|uni|college|campus|institution(al)?|personal|primary)?s?"
    r"e?mail(add?resse?)?|courriel|correo|(学生|学校)?(电子)?(邮箱|邮件)(地址)?",
    "student_id": r"student(id|number|no)|idnumber|sisuserid|orgdefinedid|matrikelnummer|matricule"
    r"|(学生)?学号|學號|学籍号",
    "given": r"(first|given|fore)name|first|vorname|prenom|名",
    "family": r"(last|family|sur)name|last|nachname|nomdefamille|apellido|姓氏?",
    "name": r"(student|full|display)?name|student|speaker|nom|nombre|(学生)?(姓名|名字)|学生",
    "serial": r"(user)?id|number|no|序号|编号",
    "role": r"role|角色|身份",
    "file": r"(video|audio|recording)?file(name|path)?|(video|recording)(name)?|path"
    r"|(视频|音频|录音)?文件(名称?|路径)?|视频(名称?)?|录音",
    "label": r"label|(final)?grade|result|verdict|outcome|mark|score|pass(ed|fail)?"
    r"|成绩|等级|评定|结果|标签|分数|是否(合格|通过)",
    "group": r"group(name)?|分组|组别|群体",
    "course": r"course(name|title)?|课程(名称?)?",
    "teacher": r"(teacher|instructor|lecturer)(name)?|(任课|授课)?(教师|老师)(姓名)?",
    "overall": r"overall(rating|score)?|总评|(总体|综合)(评价|评分)",
    "age": r"age|年龄",
    "gender": r"gender|sex|性别",
}
STUDENT = ("login", "email", "name", "student_id")
# The headings that will do for a column that a reader asks for, best first.
STAND_INS = {"student": STUDENT, "speaker": STUDENT, "grade": ("label",)}

PASSES = "qualified|pass|passed|p|complete|satisfactory|yes|y|true|1|✓|✔|√|合格|及格|通过|达标|是"
FAILS = (
    "unqualified|not qualified|fail|failed|f|not passed|incomplete|unsatisfactory|no|n|false|0"
    "|✗|✘|\N{MULTIPLICATION SIGN}|不合格|不及格|不通过|未通过|不达标|未达标|否"
)
# By `grade_key`. 1 is qualified.
VERDICTS = dict.fromkeys(PASSES.split("|"), 1) | dict.fromkeys(FAILS.split("|"), 0)

# A word has one value in every sheet, so that a model reads new rows as it read the old ones.
WORD_SCALE = (1.0, 5.0)
RATING_WORDS = {
    word: value
    for value, words in {
        1.0: "strongly disagree|very dissatisfied|never|poor"
        "|非常不同意|很不同意|完全不同意|非常不满意|很不满意|非常不符合|完全不符合|从不|差",
        2.0: "disagree|dissatisfied|rarely|seldom|weak"
        "|不同意|比较不同意|不太同意|不满意|比较不满意|不太满意|不符合|不太符合|很少|较差",
        2.5: "somewhat disagree|somewhat dissatisfied",
        3.0: "neutral|neither agree nor disagree|neither satisfied nor dissatisfied|undecided"
        "|sometimes|fair|average|一般|中立|不确定|有时|中等|中",
        3.5: "somewhat agree|somewhat satisfied",
        4.0: "agree|satisfied|often|good|同意|比较同意|满意|比较满意|符合|比较符合|经常|良好|良",
        4.5: "very good",
        5.0: "strongly agree|very satisfied|always|excellent"
        "|非常同意|很同意|完全同意|非常满意|很满意|非常符合|完全符合|总是|优秀|优",
    }.items()
    for word in words.split("|")
}
# "4 - Agree" and "Agree (4)"
NUMBERED_WORD = re.compile(r"(\d+) ?[-=:.)] ?\D+|\D+ ?\((\d+)\)")

MISSING = re.compile(
    r"[-\u2010-\u2015\u2212_./\\? ]*|#?n[/.]? ?a\.?|nan|null|none|tb[acd]|unknown|missing|absent"
    r"|excused|not applicable|no (answer|opinion|response)|(i )?don['\u2019]t know"
    r"|\(?(无|暂无|空|跳过|未填写?|不适用|未知|不知道|缺考|未交|未提交)\)?"
)
# By `bare`. The second kind are also names, so they count only beside a row of the first.
SUMMARY = re.compile(
    r"(grand|sub|class|overall)?(total|sum|average|avg|mean|median)s?(students?|score|rating)?\d*"
    r"(students)?|st(andar)?d?dev(iation)?|(合计|总计|小计|共计?|总?人数)\d*[人名]?"
    r"|平均[分值数]?|均值|中位数|标准差"
)
MINOR_SUMMARY = re.compile(
    r"min(imum)?|max(imum)?|mode|count|n|sd|std|variance|range|最[高低大小][分值]|众数|方差|计数"
)


@lru_cache(maxsize=4096)
def heading(name: str) -> str:
    """A column's name without what people vary in it."""
    return folded(name.replace("_", " "))


@lru_cache(maxsize=4096)
def bare(text: str) -> str:
    """Only its letters and digits, without accents and what is in brackets."""
    letters = unicodedata.normalize("NFKD", text[:LONGEST_HEADING]).casefold()
    return re.sub(r"\(.*\)|[\W_]", "", letters)


@lru_cache(maxsize=4096)
def meaning(cell: str) -> str | None:
    """The key of `HEADINGS` that a heading stands for."""
    fits = (kind for kind, words in HEADINGS.items() if re.fullmatch(f"({words})s?", bare(cell)))
    return next(fits, None)


def grade_key(cell: str) -> str:
    """The same for “B” and “b”, and for “1” and “1.0”."""
    return folded(cell) if isnan(value := number(cell)) else f"{value:.12g}"


@lru_cache(maxsize=4096)
def is_missing(cell: str) -> bool:
    """Blank, or what people type in place of a value."""
    return bool(MISSING.fullmatch(folded(cell)))


@lru_cache(maxsize=4096)
def rating(cell: str) -> float:
    """From a number, a percentage or a word. NaN for anything else."""
    if numbered := NUMBERED_WORD.fullmatch(text := folded(cell)):
        return float(numbered[1] or numbered[2])
    return RATING_WORDS.get(text, number(cell))


@lru_cache(maxsize=4096)
def is_rating_word(cell: str) -> bool:
    return folded(cell) in RATING_WORDS
