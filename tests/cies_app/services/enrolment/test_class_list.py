import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.services.enrolment.class_list import Person, read_class_list

ADA, WEI = Person("ada@example.edu", "Ada Lovelace"), Person("wei@example.edu", "张伟")


@pytest.mark.parametrize(
    "pasted",
    [
        "ada@example.edu, Ada Lovelace\nwei@example.edu, 张伟",
        "\ufeffName;E-mail\r\nAda Lovelace;ADA@Example.edu\r\n;\r\n\r\n张伟;wei@example.edu\r\n",
        "First name\tSurname\tID\tEmail\n"
        "Ada\tLovelace\t1024\tada@example.edu\n张伟\t\t7\twei@example.edu",
        'Ada Lovelace <ada@example.edu>; "张伟" <wei@example.edu>;',
        "Ada\u00a0Lovelace ada@example.edu\n张伟\uff0cwei@example.edu\nAda@example.edu",
    ],
)
def test_a_list_is_read_alike_however_it_was_pasted(pasted):
    assert read_class_list(pasted) == [ADA, WEI]


@pytest.mark.parametrize(
    ("pasted", "people"),
    [
        ("ada, wei;s1024", [Person("ada"), Person("wei"), Person("s1024")]),
        ("Ada\nstudent", [Person("ada"), Person("student")]),
        ("S1024, Ada, Lovelace", [Person("s1024", "Ada Lovelace")]),
        ("a@example.edu b@example.edu", [Person("a@example.edu"), Person("b@example.edu")]),
    ],
)
def test_sign_in_names_and_bare_addresses_are_read(pasted, people):
    assert read_class_list(pasted) == people


@pytest.mark.parametrize("line", ["Ada Lovelace", "Lovelace, Ada", "ada@example", "a, b, Al Bo"])
def test_an_unclear_line_is_named(line):
    with pytest.raises(ValidationError, match="Line 2"):
        read_class_list(f"wei@example.edu\n{line}")


def test_a_list_past_the_limit_is_refused():
    with pytest.raises(ValidationError, match="at most 1000"):
        read_class_list("\n".join(f"s{number}" for number in range(1001)))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.from_regex(r"[a-z][a-z0-9]{0,6}@[a-z]{1,5}\.edu", fullmatch=True), min_size=1),
    st.sampled_from(["\n", "\r\n\r\n", ",", "; ", "\t", " "]),
    st.sampled_from([str.lower, str.upper]),
)
def test_every_address_comes_out_once_and_in_order(addresses, separator, case):
    people = read_class_list(case(separator.join(addresses)))
    assert [person.login for person in people] == list(dict.fromkeys(addresses))
