"""The index that every unit starts with.

The five primary indicators are the published method's. The 25 secondary ones are CIES's own
wording, and no study has validated them. Each names something that a student could see too.
"""

from django.utils.translation import gettext_noop as _

_ITEMS = {
    _("Basic quality"): [
        _("Knows the subject and presents it accurately"),
        _("Speaks and writes so that the class can follow"),
        _("Provides clear, up-to-date materials"),
        _("Treats every student fairly and with respect"),
        _("Credits sources and corrects mistakes openly"),
    ],
    _("Teaching attitude"): [
        _("Comes to each class prepared"),
        _("Keeps to the timetable and announces changes early"),
        _("Returns work in time for students to learn from it"),
        _("Can be reached for help outside class"),
        _("Asks for students' views and acts on them"),
    ],
    _("Teaching method"): [
        _("States what each lesson should achieve"),
        _("Orders topics so that each builds on the last"),
        _("Gives students time to practise, discuss and present"),
        _("Uses examples and media that make ideas clearer"),
        _("Sets tasks that match the course's aims"),
    ],
    _("Teaching ability"): [
        _("Explains hard ideas in more than one way"),
        _("Checks understanding and adjusts the pace"),
        _("Runs the class so that everyone can take part"),
        _("Gives feedback that shows how to improve"),
        _("Grades by criteria that students know beforehand"),
    ],
    _("Teaching effect"): [
        _("Students can explain the course's main ideas"),
        _("Students can apply what they learned to new problems"),
        _("Students' work improves during the course"),
        _("Students present their own thinking more clearly"),
        _("Students can go on learning the subject by themselves"),
    ],
}

DEFINITION = [{"name": name, "weight": 20, "items": items} for name, items in _ITEMS.items()]
