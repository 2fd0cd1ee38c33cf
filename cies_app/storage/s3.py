"""An S3-style storage for recordings, on django-storages. It needs the extra `cluster`."""

import io
from functools import cached_property
from typing import Any

from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage
from storages.utils import clean_name

from cies_app.storage.seekable import SeekableReader


class PrivateBucket(S3Storage):
    """Reads as a stream from any offset. `S3Storage` first fetches the whole file into memory."""

    def _open(self, name: str, mode: str = "rb") -> File:
        if mode != "rb":
            return super()._open(name, mode)
        return _Stored(self, name)

    @cached_property
    def connection(self) -> Any:
        """One for all threads, as boto3's clients allow: each costs megabytes."""
        return super().connection

    def stream_from(self, name: str, offset: int) -> Any:
        key = self._normalize_name(clean_name(name))
        return self.connection.meta.client.get_object(
            Bucket=self.bucket_name, Key=key, Range=f"bytes={offset}-"
        )["Body"]

    def create_if_missing(self) -> None:
        client = self.connection.meta.client
        try:
            client.head_bucket(Bucket=self.bucket_name)
        except ClientError as error:
            if error.response["ResponseMetadata"]["HTTPStatusCode"] != 404:
                raise
            # S3 refuses to be told its first region.
            place = {"LocationConstraint": self.region_name}
            elsewhere = self.region_name not in (None, "us-east-1")
            options = {"CreateBucketConfiguration": place} if elsewhere else {}
            client.create_bucket(Bucket=self.bucket_name, **options)


class _Stored(File):
    def __init__(self, bucket: PrivateBucket, name: str) -> None:
        self._bucket, self.size = bucket, bucket.size(name)
        super().__init__(io.BufferedReader(_Ranges(bucket, name, self.size)), name)

    def open(self, mode: str | None = None, *args: Any, **kwargs: Any) -> "_Stored":
        self.file = io.BufferedReader(_Ranges(self._bucket, str(self.name), self.size))
        return self


class _Ranges(SeekableReader):
    def __init__(self, bucket: PrivateBucket, name: str, size: int) -> None:
        super().__init__(size)
        self._bucket, self._name = bucket, name
        self._stream: Any = None
        self._stream_position = 0

    def read_at(self, position: int, most: int) -> bytes:
        if position != self._stream_position:
            self._drop_stream()
        try:
            return self._read(position, most)
        except (BotoCoreError, EOFError):
            # A paused player leaves the stream idle, and the server closes it.
            self._drop_stream()
            return self._read(position, most)

    def _read(self, position: int, most: int) -> bytes:
        if self._stream is None:
            try:
                self._stream = self._bucket.stream_from(self._name, position)
            except ClientError as error:
                if error.response["ResponseMetadata"]["HTTPStatusCode"] == 404:
                    raise FileNotFoundError(self._name) from error
                raise
            self._stream_position = position
        if not (block := self._stream.read(most)):
            raise EOFError
        self._stream_position += len(block)
        return block

    def close(self) -> None:
        self._drop_stream()
        super().close()

    def _drop_stream(self) -> None:
        if self._stream is not None:
            self._stream.close()
        self._stream = None
