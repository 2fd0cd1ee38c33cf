"""A real `cies serve`, set up through its pages by its first administrator."""

import re
from itertools import count
from uuid import UUID

from tests.processes import Site, free_port
from tests.visitor import PASSWORD, Visitor

TEACHER = "head"


def key_of(url):
    """How the database writes the key at the end of this address."""
    return UUID(url.rstrip("/").rpartition("/")[2]).hex


class School:
    def __init__(self, data, **variables):
        self._variables = variables
        self._numbers = count(1)
        self.site = Site(data, port=free_port(), **variables)
        self.teacher = Visitor()

    def __enter__(self):
        self.teacher.open(self.site.printed(r"(http\S+/first-administrator/\S+)"))
        self.teacher.press(
            "Create administrator", username=TEACHER, password1=PASSWORD, password2=PASSWORD
        )
        return self

    def __exit__(self, *_):
        self.site.stop()

    def start_again(self):
        self.site = Site(self.site.data, port=self.site.port, **self._variables)

    def new_class(self):
        return Class(self, next(self._numbers))

    def job(self, receipt, kind="analyse"):
        columns = ("state", "attempts", "progress", "stage")
        sql = f"SELECT {', '.join(columns)} FROM cies_app_job WHERE submission_id = ? AND kind = ?"
        return dict(zip(columns, self.site.query(sql, key_of(receipt), kind)[-1], strict=True))

    def assessments(self, receipt):
        sql = "SELECT verdict, model_version FROM cies_app_assessment WHERE submission_id = ?"
        return self.site.query(f"{sql} ORDER BY id", key_of(receipt))

    def wait_until_idle(self):
        unfinished = "SELECT 1 FROM cies_app_job WHERE state IN ('waiting', 'running')"
        self.site.wait_for(lambda: not self.site.query(unfinished))


class Class:
    """A course with one assignment on default criteria."""

    def __init__(self, school, number):
        self._school = school
        self._names = (f"pupil{number}-{each}" for each in count(1))
        teacher = school.teacher
        teacher.open(school.site.url)
        teacher.follow("New course")
        teacher.press("Create course", name=f"Physics {number}")
        teacher.open(school.site.url)
        self.url = teacher.follow(f"Physics {number}").url
        teacher.follow("New assignment")
        self.assignment = teacher.press("Create assignment", title="Explain a force").url

    def add_student(self):
        """The sign-in name of a new student, who has set their password."""
        name, teacher, student = next(self._names), self._school.teacher, Visitor()
        teacher.open(self.url)
        teacher.follow("People")
        links = teacher.press("Add to course", class_list=name)
        student.open(re.search(r"data-invitation>([^<]+)", links.body.decode())[1])
        student.press("Set password", new_password1=PASSWORD, new_password2=PASSWORD)
        return name

    def new_student(self):
        return Visitor().sign_in(self._school.site.url, self.add_student())
