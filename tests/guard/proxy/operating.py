"""What an operator sees of a proxy."""

import json
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

from prometheus_client.parser import text_string_to_metric_families

from tests.guard.quiz import KNOWN, question


def send(url, method, path, body=None, token=None):
    connection = HTTPConnection(urlsplit(str(url)).netloc, timeout=60)
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
    connection.request(method, path, body and json.dumps(body), headers)
    response = connection.getresponse()
    text = response.read().decode()
    connection.close()
    return response.status, json.loads(text) if "json" in response.headers["Content-Type"] else text


def chat(url, text=None, token=None):
    messages = [{"role": "user", "content": text or question(KNOWN)}]
    return send(url, "POST", "/v1/chat/completions", {"messages": messages}, token)


def trust_of(url, text=None, token=None):
    status, reply = chat(url, text, token)
    assert status == 200, reply
    return reply["trust"]


def give(url, answer_id, correct=True, token=None, **more):
    return send(url, "POST", "/v1/feedback", {"id": answer_id, "correct": correct, **more}, token)


def health(url):
    status, found = send(url, "GET", "/health")
    return status, found["status"], found.get("problems", [])


def metrics(url):
    families = text_string_to_metric_families(send(url, "GET", "/metrics")[1])
    return {" ".join([s.name, *s.labels.values()]): s.value for family in families for s in family.samples}


def eventually(is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)
