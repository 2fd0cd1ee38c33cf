"""ZIPs as other systems write them."""

import io
import zipfile


class _InCodePage(zipfile.ZipInfo):
    __slots__ = ("code_page",)

    def _encodeFilenameFlags(self):
        return self.filename.encode(self.code_page), self.flag_bits


def zipped(files, code_page=None, method=zipfile.ZIP_DEFLATED):
    """With a `code_page`, names are written in it and without the UTF-8 flag."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            info = (_InCodePage if code_page else zipfile.ZipInfo)(name)
            if code_page:
                info.code_page = code_page
            archive.writestr(info, data, method)
    return content.getvalue()


def moodle(name, number=1, file="video.mp4"):
    return f"{name}_{number}_assignsubmission_file_/{file}"
