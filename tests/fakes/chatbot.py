"""A little web server on loopback that holds each conversation itself, as a product's chatbot does."""

import json
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class LittleServer:
    """`handle(request, body)` returns a status, a JSON document or a text, and any headers."""

    def __init__(self, handle):
        self.bodies = bodies = []

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_POST(self):
                bodies.append(body := json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                status, content, *headers = handle(self, body)
                data = (content if isinstance(content, str) else json.dumps(content)).encode()
                self.send_response(status)
                for name, value in {"Content-Length": len(data), **dict(*headers)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(data)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self._server.request_queue_size = 64
        self._server.server_bind()
        self._server.server_activate()
        self.url = f"http://127.0.0.1:{self._server.server_port}/chat"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def with_sessions(bot):
    """Serves a function of messages. The server names each session, and remembers what was said in it."""
    sessions = {}

    def handle(_, body):
        name = body["session_id"] or secrets.token_hex(8)
        messages = sessions.setdefault(name, [])
        messages.append({"role": "user", "content": body["message"]})
        messages.append({"role": "assistant", "content": bot(list(messages))})
        return 200, {"reply": messages[-1]["content"], "session_id": name}

    return handle
