"""What tests/test_offline.py runs, each in a process of its own, where only loopback exists."""

import json
import re
import socket
import subprocess
import sys
import time
from urllib.request import Request, urlopen

PAGE_PORT, HUB_PORT = 8765, 8766
# ONNX Runtime makes its first try about ten seconds after it loads.
LINGER = 15


def commands(*lines):
    from spacy_mpbcner.cli.main import main

    for line in lines:
        assert main(json.loads(line)) == 0


def load(pipeline):
    """Only spaCy's entry points import the package."""
    import spacy

    spacy.load(pipeline)("北京银行在广西设立分行")


def label(*arguments):
    """From the documents to the register, through the intake's and the learner's processes."""
    words = [sys.executable, "-m", "spacy_mpbcner", "label", "--no-browser", *arguments]
    with subprocess.Popen([*words, f"--port={PAGE_PORT}"], stderr=subprocess.PIPE) as server:
        try:
            address = re.search(r"http://\S+", server.stderr.readline().decode())[0]

            def ask(route, body=None):
                data = None if body is None else json.dumps(body).encode()
                request = Request(
                    f"{address}api/{route}", data, {"Content-Type": "application/json"}
                )
                return urlopen(request).read()

            def wait_until(is_done):
                while not is_done(overview := json.loads(ask("overview"))):
                    assert not (overview["model"] or {}).get("problem"), overview
                    time.sleep(0.3)

            ask("types", {"name": "地名"})
            wait_until(lambda overview: not overview["running"]["intake"])
            ask("learner", {"finishing": True})
            wait_until(lambda overview: overview["final"] and not overview["finishing"])
            assert ask("download", {"what": "register"}).startswith(b"PK")
            print(ask("passages?shelf=all").decode())
        finally:
            server.terminate()


def ask_the_hub(hub):
    """A hub that "hangs" takes the connection and never answers."""
    from spacy_mpbcner.model.network.encoder.hub import locate

    with socket.socket() as listener:
        if hub == "hangs":
            listener.bind(("127.0.0.1", HUB_PORT))
            listener.listen()
        locate("someone/missing")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
    if "onnxruntime" in sys.modules:
        time.sleep(LINGER)
