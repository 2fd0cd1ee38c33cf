"""A proxy on loopback that answers for PyTorch's own index, from a folder of wheels."""

import ssl
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import unquote

import trustme


class _Index(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = unquote(self.path).strip("/").split("/")
        wheels = {path.name: path for path in self.server.folder.iterdir()}
        links = [f'<a href="{name}"></a>' for name in wheels if name.startswith(f"{parts[-1]}-")]
        body = wheels[parts[-1]].read_bytes() if parts[-1] in wheels else "".join(links).encode()
        if not (body and "cpu" in parts):
            return self.send_error(HTTPStatus.NOT_FOUND)
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", len(body))
        self.end_headers()
        return self.wfile.write(body * (self.command == "GET"))

    do_HEAD = do_GET


class _Proxy(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        if self.server.folder is None:
            return self.send_error(HTTPStatus.BAD_GATEWAY)
        self.send_response(HTTPStatus.OK)
        self.end_headers()
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.server.authority.issue_cert(self.path.partition(":")[0]).configure_cert(context)
        with context.wrap_socket(self.connection, server_side=True) as tunnel:
            return _Index(tunnel, self.client_address, self.server)


@contextmanager
def torch_index(folder, certificate):
    """Yields the variables that send every request to it. With no folder it is out of reach."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Proxy) as server:
        server.folder, server.authority = folder, trustme.CA()
        server.authority.cert_pem.write_to_path(certificate)
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield {
                "HTTPS_PROXY": f"http://127.0.0.1:{server.server_port}",
                "SSL_CERT_FILE": str(certificate),
            }
        finally:
            server.shutdown()
