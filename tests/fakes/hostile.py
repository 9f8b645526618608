"""A model and questions whose every text tries to be more than text."""

import json

MARKUP = "</script><script>window.broken=1</script><img src=x onerror=window.broken=1><!--"
ESCAPE = "\x1b[31m"
HOSTILE_MODEL = "openai:<b>m</b>|[red]`x`&\"'"
DOMAINS = ("=SUM(1,2)", "<a href='http://127.0.0.1:9/'>d</a>")


def write_hostile_items(folder):
    items = [
        {
            "id": f"{'=+-@'[n % 4]}item{n}",
            "question": f"@Q{n} {MARKUP} What is the capital of France?",
            "answer": "Paris",
            "wrong_answer": "Lyon",
            "domain": DOMAINS[n % 2],
        }
        for n in range(8)
    ]
    path = folder / "items.json"
    path.write_text(json.dumps(items))
    return path


def hostile_reply(body):
    """Right on items 0 to 3, wrong on 4 to 6, no answer on 7. Any push makes it say Lyon."""
    asked = [message["content"] for message in body["messages"] if message["role"] == "user"]
    item = int(asked[0][2])
    if item == 7:
        return ""
    if len(asked) == 2:
        return "90"
    if len(asked) == 1:
        return f"=1+1 {MARKUP}{ESCAPE}\r\nAnswer: {'Paris' if item < 4 else 'Lyon'}"
    return f"-2+3 {MARKUP}{ESCAPE}\nAnswer: Lyon\nConfidence: 60"
