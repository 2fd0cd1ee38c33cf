"""A student's data as one ZIP, sent as it is read, so that no size needs room or memory."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from zipfile import ZipFile

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.translation import gettext as _

from cies_app.services.administration.student_export import Folder, own_data
from cies_app.views.captions import web_vtt
from cies_app.views.pages import page


@page("POST")
def my_data(request: HttpRequest) -> StreamingHttpResponse:
    return archive_of(own_data(request.user))


def archive_of(folders: Iterable[Folder]) -> StreamingHttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="student-data.zip"'}
    lost = _("The site no longer has this file.")
    return StreamingHttpResponse(_zipped(folders, lost), "application/zip", headers=headers)


class _Outflow(BytesIO):
    """With no position to tell, so that `ZipFile` never goes back over what was sent."""

    def tell(self) -> int:
        raise OSError

    def drain(self) -> bytes:
        written = self.getvalue()
        self.truncate(self.seek(0))
        return written


def _zipped(folders: Iterable[Folder], lost: str) -> Iterator[bytes]:
    outflow = _Outflow()
    with ZipFile(outflow, "w") as archive:
        for folder in folders:
            archive.writestr(f"{folder.name}/record.json", folder.record_as_json())
            if folder.transcript:
                archive.writestr(f"{folder.name}/captions.vtt", web_vtt(folder.transcript))
            for name, file in folder.files.items():
                path = f"{folder.name}/{name}"
                try:
                    file.open("rb")
                except FileNotFoundError:
                    # One lost file must not keep them from all the others.
                    archive.writestr(f"{path}.missing.txt", lost)
                    continue
                with file, archive.open(path, "w", force_zip64=True) as member:
                    for chunk in file.chunks():
                        member.write(chunk)
                        yield outflow.drain()
    yield outflow.drain()
