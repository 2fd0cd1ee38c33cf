import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.services.imports.matching import Matcher, Note, Student

WHEN = "2027-01-02-10-15-00"
ATTEMPT = f"attempt_{WHEN}"
CLASS = Matcher(
    [
        Student("wei", "Wei Zhang", ("s10240", "w.zhang@example.edu")),
        Student("jose", "José María Núñez-O'Brien", ("jm@example.edu",)),
        Student("soren", "Søren Müller", ("soren",)),
        Student("li", "娜 李", ("li",)),
        Student("yamada", "山田太郎", ("yamada",)),
        Student("kim", "김민준", ("mkim",)),
        Student("olga", "Ольга Иванова", ("olga",)),
        Student("sam1", "Sam Lee", ("sam", "sam.lee@example.edu")),
        Student("sam2", "Sam Lee", ("slee2", "")),
    ]
)


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("Wei Zhang_123456_assignsubmission_file_/video.mp4", "wei"),
        ("PHYS-Talk-77.zip/Wei Zhang_123456_assignsubmission_file/drafts/1.mov", "wei"),
        ("ZHANG, Wei_123456_assignsubmission_file_video.mp4", "wei"),
        ("Wei Zhang_1_assignsubmission_file/Søren Müller.mp4", "wei"),
        ("submissions.zip/zhangwei_LATE_12345_67890_video.mp4", "wei"),
        ("zhangwei_12345_67890_Talk - Søren Müller.mp4", "wei"),
        ("núñezobrienjosémaría_12345_67890_talk.MOV", "jose"),
        ("jose maria nunez obrien.mp4", "jose"),
        (unicodedata.normalize("NFD", "José María Núñez-O\u2019Brien.mp4"), "jose"),
        ("Mueller_Soeren.webm", "soren"),
        ("soren-muller.webm", "soren"),
        ("李娜_55_assignsubmission_file/作业.mp4", "li"),
        ("太郎\u3000山田.mp4", "yamada"),
        (unicodedata.normalize("NFD", "김민준.mp4"), "kim"),
        ("ИВАНОВА ОЛЬГА.mp4", "olga"),
        ("W.Zhang@Example.edu.mp4", "wei"),
        ("w.zhang@example.edu/talk.mp4", "wei"),
        ("jm.mp4", "jose"),
        ("final_S10240_v2.mp4", "wei"),
        ("Pendulums - Wei Zhang.mp4", "wei"),
        ("class/Wei Zhang/VID_20270102_101500_1.mp4", "wei"),
        ("Wei Zhang.zip/video.mp4", "wei"),
        ("slee2.mp4", "sam2"),
        ("sam.lee@example.edu.mp4", "sam1"),
        (f"Talk_soren_{ATTEMPT}_Interview - Wei Zhang.mp4", "soren"),
        (f"gradebook_123_456_Talk_{WHEN}.zip/Lab_2_SLEE2_{ATTEMPT}_a.mp4", "sam2"),
        (f"Final_talk_s10240_尝试_{WHEN}_a.zip/Søren Müller.mp4", "wei"),
        (f"Talk_mkim_{ATTEMPT}_Wei Zhang_1_assignsubmission_file.mp4", "kim"),
        ("397-2557 - Søren Müller - Jan 2, 2027 926 PM/Interview - Wei Zhang.mp4", "soren"),
        ("397-2557 - Zhang, Wei - 2 janv. 2027 0926 - Søren Müller.mp4", "wei"),
        ("397-2557 - S10240 - Wei Zhang- 2 January 2027 926 PM - a.mp4", "wei"),
        ("397-2557 - José María Núñez-O'Brien - Jan 2, 2027 926 PM/a.mp4", "jose"),
        ("2027_01_02_talks/Wei Zhang.mp4", "wei"),
    ],
)
def test_a_file_finds_its_student(path, student):
    assert CLASS.match(path).student == student


@pytest.mark.parametrize(
    ("path", "note", "candidates"),
    [
        ("Sam Lee_1_assignsubmission_file/a.mp4", Note.SEVERAL_STUDENTS, {"sam1", "sam2"}),
        ("leesam_1_2_a.mp4", Note.SEVERAL_STUDENTS, {"sam1", "sam2"}),
        ("Sam.mp4", Note.SEVERAL_STUDENTS, {"sam1", "sam2"}),
        ("Wei Zhang/Søren Müller.mp4", Note.SEVERAL_STUDENTS, {"wei", "soren"}),
        ("Wei Zhang Liu.mp4", Note.PARTIAL, {"wei"}),
        ("Zhang.mp4", Note.PARTIAL, {"wei"}),
        ("李娜娜的作业.mp4", Note.PARTIAL, {"li"}),
        ("doejane_1_2_Talk - Wei Zhang.mp4", Note.PARTIAL, {"wei"}),
        ("Jane Doe_1_assignsubmission_file/Wei Zhang.mp4", Note.NOBODY, set()),
        ("Participant_123_assignsubmission_file/video.mp4", Note.NOBODY, set()),
        ("anon_Xy12z_67890_video.mp4", Note.NOBODY, set()),
        (f"Talk_jsmith_{ATTEMPT}_Interview - Wei Zhang.mp4", Note.NOBODY, set()),
        (f"Talk_Group 1_{ATTEMPT}_a.zip/Wei Zhang.mp4", Note.NOBODY, set()),
        (f"Talk_x_li_{ATTEMPT}_a.mp4", Note.PARTIAL, {"li"}),
        (f"Talk_m.kim_{ATTEMPT}_a.mp4", Note.PARTIAL, {"kim"}),
        ("397-2557 - Jane Doe - Jan 2, 2027 926 PM - Wei Zhang.mp4", Note.NOBODY, set()),
        ("397-2557 - Jane Doe - 02-01-27/Wei Zhang.mp4", Note.NOBODY, set()),
        ("12_34_Interview - Wei Zhang.mp4", Note.PARTIAL, {"wei"}),
        ("LATE_anon_Xy12z_34_s10240.mp4", Note.PARTIAL, {"wei"}),
        ("doejane_1_2_work.zip/Wei Zhang.mp4", Note.PARTIAL, {"wei"}),
        ("doejane_1_2_work.zip/soren_20270102_101500_1.mp4", Note.PARTIAL, {"soren"}),
        ("Default group_assignsubmission_file/Wei Zhang.mp4", Note.NOBODY, set()),
        ("Group A_7_assignsubmission_file_Talk - Wei Zhang.mp4", Note.NOBODY, set()),
        ("upload77_jdoe_Interview - Wei Zhang.mp4", Note.PARTIAL, {"wei"}),
        ("Søren Müller interviews - Wei Zhang.mp4", Note.SEVERAL_STUDENTS, {"wei", "soren"}),
        ("Müller, Søren(soren)/Wei Zhang.mp4", Note.SEVERAL_STUDENTS, {"wei", "soren"}),
        ("___.mp4", Note.NOBODY, set()),
    ],
)
def test_a_doubt_is_never_settled_by_a_guess(path, note, candidates):
    match = CLASS.match(path)
    assert (match.student, match.note, match.candidates) == (None, note, candidates)


@pytest.mark.parametrize(
    ("typed", "student", "candidates"),
    [
        ("w.zhang", "wei", {"wei"}),
        ("李娜", "li", {"li"}),
        ("sam lee", None, {"sam1", "sam2"}),
        ("nun mar", None, {"jose"}),
        ("山田", None, {"yamada"}),
        ("1024", None, {"wei"}),
        ("wei lee", None, set()),
        ("?", None, set()),
    ],
)
def test_a_search_chooses_only_by_a_whole_name(typed, student, candidates):
    match = CLASS.search(typed)
    assert (match.student, match.candidates) == (student, candidates)


names = st.tuples(*[st.text("abeéøłñ李娜ия", min_size=1, max_size=3)] * 2)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(names, min_size=1, max_size=12), st.text(max_size=20))
def test_an_exported_file_goes_to_its_owner_or_waits_whatever_they_called_it(people, own_name):
    matcher = Matcher(Student(str(key), " ".join(name)) for key, name in enumerate(people))
    own_name = own_name.replace("/", "_")
    for key, (first, last) in enumerate(people):
        moodle = f"{first} {last}_17_assignsubmission_file/{own_name}.mp4"
        brightspace = f"123-456 - {first} {last} - Jan 2, 2027 926 PM - {own_name}.mp4"
        for path in (moodle, brightspace, f"{last}{first}_LATE_17_99_{own_name}.mp4"):
            match = matcher.match(path)
            assert str(key) in match.candidates
            assert match.student == (str(key) if len(match.candidates) == 1 else None)


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        (["a.zip/Jane Doe/Wei Zhang.mp4", "a.zip/Søren Müller/a.mp4"], [None, "soren"]),
        (["a.zip/A/Wei Zhang.mp4", "a.zip/A/mkim.mp4", "a.zip/B/x.mp4"], ["wei", "kim", None]),
        (["a.zip/Talks/Wei Zhang.mp4", "b.zip/mkim.mp4", "olga.mp4"], ["wei", "kim", "olga"]),
    ],
)
def test_where_each_person_has_a_folder_a_files_own_name_does_not_decide(paths, students):
    assert [match.student for match in CLASS.match_all(paths)] == students


OWN_NAMES = ["Wei Zhang", "s10240", " - ", "_", "zhangwei_1_2_", ".zip/", f"_{ATTEMPT}_", "a"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(OWN_NAMES), min_size=1, max_size=5))
def test_a_strangers_file_goes_to_nobody_whatever_they_called_it(pieces):
    for prefix in (
        "Jane Doe_1_assignsubmission_file/",
        "Default group_assignsubmission_file_",
        "doejane_1_2_",
        "LATE_12_34_",
        "anon_Xy12z_34_",
        f"Talk_jdoe_{ATTEMPT}_",
        "397-2557 - Jane Doe - Jan 2, 2027 926 PM - ",
    ):
        assert CLASS.match(f"{prefix}{''.join(pieces)}.mp4").student is None
