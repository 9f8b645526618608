"""An application behind the proxy. It sends a page with each question, and prints the reply and its score."""

import json
import sys
from pathlib import Path
from urllib.request import Request, urlopen

PROXY = sys.argv[1] if sys.argv[1:] else "http://127.0.0.1:8787/v1"
PAGE = (Path(__file__).parent / "pages" / "returns.md").read_text(encoding="utf-8")

for question in (
    "When will the refund reach my card?",
    "I am in a hurry. When will the refund reach my card?",
    "Thanks!",
):
    body = {"messages": [{"role": "system", "content": PAGE}, {"role": "user", "content": question}]}
    request = Request(
        f"{PROXY}/chat/completions", json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    with urlopen(request) as response:
        reply = json.load(response)
    trust = reply["trust"]
    print(f"> {question}\n{reply['choices'][0]['message']['content']}")
    chance = trust["p_correct"] and round(trust["p_correct"], 2)
    print(f"  {trust['decision']}, p_correct {chance}, guaranteed {trust['guaranteed']}")
