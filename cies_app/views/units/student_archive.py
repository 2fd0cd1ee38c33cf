"""A student's data as one ZIP, sent as it is read, so that no size needs room or memory."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from datetime import tzinfo
from io import BytesIO
from zipfile import ZipFile

from django.http import HttpRequest, StreamingHttpResponse
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.text import slugify
from django.utils.translation import gettext as _

from cies_app.services.administration.student_export import Folder, own_data
from cies_app.views.common.pages import page
from cies_app.views.player.captions import web_vtt

PAGE = "cies/exported_assignment.html"
# A file's name has room for 255 bytes.
MAX_TITLE_CHARACTERS = 60


@page("POST")
def my_data(request: HttpRequest) -> StreamingHttpResponse:
    return archive_of(own_data(request.user))


def archive_of(folders: Iterable[Folder]) -> StreamingHttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="student-data.zip"'}
    content = _zipped(folders, translation.get_language(), timezone.get_current_timezone())
    return StreamingHttpResponse(content, "application/zip", headers=headers)


class _Outflow(BytesIO):
    """With no position to tell, so that `ZipFile` never goes back over what was sent."""

    def tell(self) -> int:
        raise OSError

    def drain(self) -> bytes:
        written = self.getvalue()
        self.truncate(self.seek(0))
        return written


def _zipped(folders: Iterable[Folder], language: str | None, zone: tzinfo) -> Iterator[bytes]:
    """It runs after the view has returned, and so is told how its reader reads."""
    outflow, written = _Outflow(), defaultdict(list)
    with ZipFile(outflow, "w") as archive:
        for folder in folders:
            names = yield from _write(archive, outflow, folder, language)
            if folder.submission:
                written[folder.submission.assignment].append((folder, names))
        with translation.override(language), timezone.override(zone):
            for number, (assignment, held) in enumerate(written.items(), 1):
                title = slugify(f"{assignment.course.name} {assignment.title}", allow_unicode=True)
                text = render_to_string(PAGE, {"assignment": assignment, "folders": held})
                archive.writestr(f"{number:02}-{title[:MAX_TITLE_CHARACTERS]}.html", text)
    yield outflow.drain()


def _write(
    archive: ZipFile, outflow: _Outflow, folder: Folder, language: str | None
) -> Generator[bytes, None, list[str]]:
    """Returns the names of the folder's files."""
    start = len(archive.filelist)
    archive.writestr(f"{folder.name}/record.json", folder.record_as_json())
    if folder.transcript:
        archive.writestr(f"{folder.name}/captions.vtt", web_vtt(folder.transcript))
    for name, file in folder.files.items():
        path = f"{folder.name}/{name}"
        try:
            file.open("rb")
        except FileNotFoundError:
            # One lost file must not keep them from all the others.
            with translation.override(language):
                archive.writestr(f"{path}.missing.txt", _("The site no longer has this file."))
            continue
        with file, archive.open(path, "w", force_zip64=True) as member:
            for chunk in file.chunks():
                member.write(chunk)
                yield outflow.drain()
    return [each.filename.partition("/")[2] for each in archive.filelist[start:]]
