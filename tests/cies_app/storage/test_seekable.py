import io

from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.storage.seekable import SeekableReader


class Trickle(SeekableReader):
    def __init__(self, content):
        super().__init__(len(content))
        self.content = content

    def read_at(self, position, most):
        assert position < len(self.content)
        return self.content[position : position + min(most, 3)]


moves = st.tuples(st.integers(0, 50), st.sampled_from([0, 1, 2]), st.integers(-1, 20))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.binary(max_size=40), st.lists(moves))
def test_any_run_of_seeks_and_reads_gives_what_a_file_in_memory_does(content, steps):
    ours, plain = io.BufferedReader(Trickle(content), 4), io.BytesIO(content)
    for distance, whence, size in steps:
        offset = -distance if whence == io.SEEK_END else distance
        assert ours.seek(offset, whence) == plain.seek(offset, whence)
        assert (ours.read(size), ours.tell()) == (plain.read(size), plain.tell())
