import pytest

from grading.errors import BadInput
from grading.oral.learning.ratings import read_ratings


@pytest.fixture
def sheet(tmp_path):
    def write(text):
        for name in "ab":
            (tmp_path / f"{name}.wav").touch()
        (tmp_path / "scores.csv").write_text(text)
        return tmp_path / "scores.csv"

    return write


def test_the_public_sheet_is_read_as_it_is(shared):
    ratings = read_ratings(shared / "data/speech/labels.csv", leave_out=["0005"])
    assert (len(ratings), len({rating.speaker for rating in ratings})) == (2480, 124)
    first = ratings[0]
    assert first.scores == {"fluency": 9, "rhythm": 9, "pronunciation": 8}
    assert first.rater_means == {"fluency": 9, "rhythm": 8.6, "pronunciation": 8}
    assert (first.child, first.gender) == (True, "m")


def test_a_school_names_its_own_columns(sheet):
    first, second = read_ratings(
        sheet("File;Student;Expressiveness\na.wav;Li Na;7,5\nb.wav;li  na;3")
    )
    assert first.scores == first.rater_means == {"expressiveness": 7.5}
    assert first.speaker == second.speaker
    assert (first.child, first.gender) == (None, None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,fluency\na.wav,7", "no column speaker"),
        ("file,speaker,mark\na.wav,x,7", "none of the columns fluency"),
        ("file,speaker,fluency,Fluency\na.wav,x,7,8", "Two columns"),
        ("file,speaker,fluency\na.wav,,7", "Row 2 has no speaker"),
        ("file,speaker,fluency\na.wav,x,85", "not a number from 0 to 10"),
        ("file,speaker,fluency\na.wav,x,inf", "not a number from 0 to 10"),
        ("file,speaker,fluency,age\na.wav,x,7,young", "age is 'young'"),
        ("file,speaker,fluency\nc.wav,x,7", "no such file"),
        ("file,speaker,fluency\na.wav,x,7\n./a.wav,y,7", "Rows 2 and 3"),
    ],
)
def test_a_faulty_sheet_is_refused_with_its_cause(sheet, text, cause):
    with pytest.raises(BadInput, match=cause):
        read_ratings(sheet(text))


def test_a_misspelt_speaker_is_not_silently_trained_on(sheet):
    with pytest.raises(BadInput, match="no speaker 'y'"):
        read_ratings(sheet("file,speaker,fluency\na.wav,x,7"), leave_out=["y"])


def test_a_row_without_a_score_is_left_out_and_named(sheet):
    said = []
    path = sheet("文件,学号,流利度\na.wav,x,N/A\nb.wav,y,7\n平均,,7")
    [rating] = read_ratings(path, on_left_out=lambda file, cause: said.append(cause))
    assert (rating.speaker, rating.scores) == ("y", {"fluency": 7})
    assert said == [
        "Row 2 (a.wav, x, N/A) is not used. It has no fluency.",
        "Row 4 (平均, 7) is not used. It sums up other rows.",
    ]
