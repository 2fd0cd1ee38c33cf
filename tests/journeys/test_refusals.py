import socket
from urllib.parse import urlsplit

from tests.journeys.school import key_of
from tests.processes import wait_for

HAND_INS = "SELECT 1 FROM cies_app_submission WHERE assignment_id = ?"


def test_a_text_file_named_mp4_is_refused_in_plain_words(school, physics, tmp_path):
    essay = tmp_path / "essay.mp4"
    essay.write_text("A force is a push or a pull.\n" * 100)

    page = physics.new_student().hand_in(physics.assignment, essay)

    assert "not a video" in page.text
    assert str(school.site.data) not in page.text
    assert school.site.query(HAND_INS, key_of(physics.assignment)) == []


def test_an_upload_that_breaks_off_leaves_no_hand_in_and_no_file(school, physics, talk):
    student = physics.new_student()
    page = student.open(physics.assignment)
    token = page.control(page.buttons, "Hand in").values["csrfmiddlewaretoken"]
    cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in student.cookies)
    video = talk.read_bytes()
    head = (
        f"POST {urlsplit(physics.assignment).path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        f"Cookie: {cookies}\r\nX-CSRFToken: {token}\r\nContent-Length: {2 * len(video)}\r\n"
        "Content-Type: multipart/form-data; boundary=cut\r\n\r\n"
        '--cut\r\nContent-Disposition: form-data; name="recording"; filename="talk.mp4"\r\n\r\n'
    )

    def spooled():
        return list((school.site.data / "scratch").glob("*.upload*"))

    with socket.create_connection(("127.0.0.1", school.site.port)) as connection:
        connection.sendall(head.encode() + video)
        # It reaches the data folder while it is still arriving, so it is written only once.
        wait_for(spooled)
        connection.shutdown(socket.SHUT_WR)
        assert connection.recv(1024).startswith(b"HTTP/1.1")

    wait_for(lambda: not spooled())
    assert school.site.query(HAND_INS, key_of(physics.assignment)) == []


def test_a_classmate_reaches_neither_the_submission_nor_its_video(school, physics, talk):
    owner, classmate = physics.new_student(), physics.new_student()
    receipt = owner.hand_in(physics.assignment, talk).url
    school.wait_until_idle()

    for part in ("", "status/", "video/", "poster/"):
        assert owner.open(receipt + part).status == 200
        assert classmate.open(receipt + part).status == 404
