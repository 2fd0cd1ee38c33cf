"""Each place where the gradebook can be read, by the student's sign-in name."""

import csv
import io
import re
from html import unescape

from django.urls import reverse
from openpyxl import load_workbook

from tests.cies_app.classroom import signed_in, url

WHO = 4


def file(teacher, course, name):
    content = signed_in(teacher).get(url("grades_file", course), {"as": name}).getvalue()
    if name != "xlsx":
        return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    sheet = load_workbook(io.BytesIO(content)).active
    assert all(cell.data_type != "f" for row in sheet.iter_rows() for cell in row)
    return [list(row) for row in sheet.values]


def page_cells(teacher, course):
    """The markup of the total, and then of each assignment."""
    body = signed_in(teacher).get(url("grades", course)).text.partition("<tbody>")[2]
    return {
        unescape(re.search("<small>(.*?)</small>", row)[1]): re.findall("<td.*?</td>", row, re.S)
        for row in body.split("<tr>")[1:]
    }


def page_words(teacher, course):
    return {
        login: [" ".join(re.sub("<.*?>", " ", cell).split()).replace(" %", "%") for cell in cells]
        for login, cells in page_cells(teacher, course).items()
    }


def page_numbers(teacher, course):
    """Each assignment's, and then the total."""
    found = {
        login: [(re.findall("data-number>(.*?)<", cell) or [None])[0] for cell in cells]
        for login, cells in page_cells(teacher, course).items()
    }
    return {login: [*numbers, total] for login, (total, *numbers) in found.items()}


def row_address(course, student):
    return reverse("cies:student_grades", args=[course.pk, student.pk])
