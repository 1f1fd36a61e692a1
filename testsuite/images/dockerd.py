"""dockerd.py SOCKET ARCHIVE: answers as Docker's daemon does when asked to save myapp:latest."""

import http.server
import pathlib
import socketserver
import sys


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        known = "/images/get" in self.path and "myapp%3Alatest" in self.path
        body = pathlib.Path(sys.argv[2]).read_bytes() if known else b"no such image"
        self.send_response(200 if known or self.path.endswith("_ping") else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


socketserver.UnixStreamServer(sys.argv[1], Handler).serve_forever()
