"""Nothing leaves the machine: strace watches each job, in a namespace that has only loopback."""

import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest

from . import offline_jobs
from .helpers import MODEL, ROOT, TINY, set_options, write_jsonl
from .offline_jobs import HUB_PORT, PAGE_PORT

# With its own process namespace too, nothing that a job started outlives it.
NAMESPACE = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child"]
NAMESPACE += ["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"]
STRACE = ["strace", "-f", "-qq", "--seccomp-bpf", "--trace=connect,sendto,sendmsg,sendmmsg"]
SCAN = ROOT / "assets" / "audit" / "documents" / "收款证明.png"
EXPORT = ROOT / "tests" / "saved" / "format-4" / "export"
ENCODER = "someone/tiny"
_ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\).*?"([\d.:a-f]+)"')


class Outcome(NamedTuple):
    status: int
    output: str
    addresses: set[str]


def cache_as_downloaded(encoder, cache):
    repository, commit = cache / f"models--{ENCODER.replace('/', '--')}", "0" * 40
    shutil.copytree(encoder, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)


def watch(folder, name, job):
    # This process has imported the package, and the jobs must not inherit what that turned off.
    env = {k: v for k, v in os.environ.items() if not re.match("(?i)HF_|ORT_|CI$|.*_proxy", k)}
    env |= {"HF_HOME": str(folder / "hf"), "HF_ENDPOINT": f"http://127.0.0.1:{HUB_PORT}"}
    env |= {"HOME": str(folder), "PYTHONUTF8": "1"}
    if "listener" in str(job):
        env["PYTHONPATH"] = str(ROOT)  # Without conftest's shadow over that extra.
    trace = folder / f"{name}.trace"
    words = [*NAMESPACE, *STRACE, "-o", trace, sys.executable, offline_jobs.__file__, *job]
    done = subprocess.run(words, cwd=folder, env=env, capture_output=True, timeout=600)
    addresses = {f"{host}:{port}" for port, host in _ADDRESS.findall(trace.read_text())}
    return Outcome(done.returncode, (done.stdout + done.stderr).decode(), addresses)


@pytest.fixture(scope="module")
def outcomes(encoder, start, tmp_path_factory):
    """The jobs run side by side, since much of their time is spent waiting."""
    if not shutil.which("unshare") or subprocess.run([*NAMESPACE, *STRACE, "true"]).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs strace, ip and unshare")
    folder = tmp_path_factory.mktemp("offline")
    cache_as_downloaded(encoder, folder / "hf" / "hub")
    (folder / "scans").mkdir()
    shutil.copy(SCAN, folder / "scans")
    shutil.copy(SCAN.with_name("旧版通知.doc"), folder / "scans")
    page = "<link rel=stylesheet href=//127.0.0.1:9/a.css><iframe src=http://127.0.0.1:9></iframe>"
    (folder / "scans" / "a.html").write_text(f"{page}<img src=http://127.0.0.1:9/a>公告", "utf-8")
    write_jsonl(folder / "train.jsonl")
    train = ["train", "train.jsonl", "--encoder", ENCODER, "--set", "training.max_steps=2"]
    lines = [
        [*train, "-o", "model", *set_options(TINY)],
        ["predict", str(EXPORT), "scans", "-o", "-"],
        [*train, "-o", "listener", "--preset", "listener"],
        ["predict", "model", "train.jsonl", "-o", "register.xlsx"],
    ]
    warm = set_options(TINY | {f"{MODEL}.start": start})
    jobs = {
        "commands": ["commands", *map(json.dumps, lines)],
        "load": ["load", EXPORT],
        "label": ["label", "scans", "--project", "project", "--encoder", ENCODER, *warm],
        "hangs": ["ask_the_hub", "hangs"],
        "refuses": ["ask_the_hub", "refuses"],
    }
    with ThreadPoolExecutor(len(jobs)) as pool:
        running = {name: pool.submit(watch, folder, name, job) for name, job in jobs.items()}
    return {name: one.result() for name, one in running.items()}


def test_training_predicting_and_ocr_try_no_connection(outcomes):
    status, output, addresses = outcomes["commands"]
    assert status == 0 and "收款" in output and "Downloading" not in output, output
    assert not addresses


def test_an_export_under_spacy_load_tries_no_connection(outcomes):
    status, output, addresses = outcomes["load"]
    assert status == 0, output
    assert not addresses


def test_the_page_and_its_workers_meet_only_their_own_listener(outcomes):
    status, output, addresses = outcomes["label"]
    assert status == 0 and "收款" in output, output
    assert addresses == {f"127.0.0.1:{PAGE_PORT}"}


@pytest.mark.parametrize(("hub", "cause"), [("hangs", "did not answer"), ("refuses", "refused")])
def test_a_missing_encoder_is_announced_and_given_up_with_the_remedy(outcomes, hub, cause):
    """This also shows that the watch sees a connection where there is one."""
    _, output, addresses = outcomes[hub]
    assert re.search(f"Downloading it once.*{cause}.*HF_ENDPOINT", output, re.S), output
    assert addresses == {f"127.0.0.1:{HUB_PORT}"}


@pytest.mark.parametrize("lost", ["config.json", "model.safetensors", "tokenizer.json", None])
def test_only_a_cache_that_lacks_a_file_leads_to_the_hub(encoder, tmp_path, monkeypatch, lost):
    from spacy_mpbcner.model.network.encoder import hub

    cache_as_downloaded(encoder, tmp_path)
    if lost:
        next(tmp_path.rglob(lost)).unlink()
    asked = []
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setattr(hub, "_reach_hub", asked.append)
    assert os.path.isdir(hub.locate(ENCODER)) == (not lost)
    assert asked == [ENCODER] * bool(lost)
