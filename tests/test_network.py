"""The hub and a proxy, each as a server of our own on the loopback address."""

import hashlib
import http.server
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.browser import server, wait_for
from benchmarks.client import Client
from layerwise.core.base.paths import ROOT

COMMIT = "a" * 40
REFUSALS = {
    "gated": (403, "GatedRepo"),
    "private": (401, "RepoNotFound"),
    "busy": (429, ""),
    "broken": (502, ""),
}


@pytest.fixture
def hub(tiny, tmp_path, home):
    """It runs a script as a user whose hub this is. The weights come slowly."""
    files = {file.name: file.read_bytes() for file in Path(tiny()).iterdir()}
    files["model.safetensors"] = bytes(40 * 2**20)

    class Hub(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path.partition("?")[0]
            name, headers, status = path.rpartition("/")[2], {"X-Repo-Commit": COMMIT}, 200
            refusal = next((x for model, x in REFUSALS.items() if f"/{model}" in path), None)
            if refusal and ("/gated" not in path or "/resolve/" in path):  # its files are listed
                status, headers["X-Error-Code"], body = *refusal, b"{}"
            elif "nowhere" in path:
                status, headers["X-Error-Code"], body = 404, "RevisionNotFound", b"{}"
            elif "/resolve/" in path:
                body = files[name]
                headers["ETag"] = hashlib.sha1(body).hexdigest()
            elif "/tree/" in path:
                listed = [
                    {
                        "type": "file",
                        "path": x,
                        "size": len(data),
                        "oid": hashlib.sha1(data).hexdigest(),
                    }
                    for x, data in files.items()
                ]
                body = json.dumps(listed).encode()
            else:
                siblings = [{"rfilename": file} for file in files]
                count = 10**13 if "huge" in path else 10**6
                sizes = {"safetensors": {"parameters": {"F32": count}, "total": count}}
                about = {"id": "someone/model", "sha": COMMIT, "siblings": siblings}
                body = json.dumps(about | sizes).encode()
            self.send_response(status)
            for header, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(header, value)
            self.end_headers()
            for start in range(0, len(body) if self.command == "GET" else 0, 2**21):
                self.wfile.write(body[start : start + 2**21])
                time.sleep(0.1 if len(body) > 2**21 else 0)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    def run(script, *arguments):
        address = {"HF_ENDPOINT": f"http://127.0.0.1:{served.server_port}", "NO_PROXY": "127.0.0.1"}
        environment = (
            os.environ
            | address
            | {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_ETAG_TIMEOUT": "10"}
        )
        command = [sys.executable, "-c", script, *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as served:
        served.handle_error = lambda *_: None  # a client that stops is no fault
        threading.Thread(target=served.serve_forever, daemon=True).start()
        yield run
        served.shutdown()


WATCHED = """
import json, sys, threading
from layerwise.core.base import progress
from layerwise.core.engine import checkpoints
seen = []
def listen(update):
    seen.append((update.fraction, threading.current_thread() is threading.main_thread()))
    if sys.argv[1:] and 0.1 < update.fraction < 0.9:
        raise KeyboardInterrupt
try:
    with progress.reporting(listen):
        checkpoints.fetch("someone/model")
finally:
    print(json.dumps([seen, bool(checkpoints.on_disk("someone/model"))]))
"""


def test_a_download_is_reported_in_the_askers_thread(hub):
    """The hub counts bytes in other threads, with Xet or without."""
    seen, is_whole = json.loads(hub(WATCHED).stdout)
    assert (is_whole, {in_ours for _, in_ours in seen}) == (True, {True})
    assert any(0.1 < fraction < 0.9 for fraction, _ in seen)


def test_a_download_works_with_a_timeout_that_means_never(hub):
    never = "import os; os.environ['HF_HUB_ETAG_TIMEOUT'] = '2000000000'"
    assert json.loads(hub(never + WATCHED).stdout)[1]


def test_a_download_can_be_stopped_and_is_not_taken_for_whole(hub):
    assert [json.loads(hub(WATCHED, *stop).stdout)[1] for stop in (["stop"], [])] == [False, True]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("someone/gated", "is gated. Accept its terms at huggingface.co/someone/gated"),
        ("someone/private", "if the model is private, log in"),
        ("someone/busy", "too many requests"),
        ("someone/broken", "Check the connection"),
        ("someone/huge", "Use a smaller model"),
        ("someone/model@nowhere", 'has no revision "nowhere"'),
    ],
)
def test_each_refusal_has_its_own_remedy(hub, name, said):
    script = "import sys; from layerwise.core.cli import main; sys.exit(main())"
    failed = hub(script, "agreement", "We [go|goes].", "--model", name)
    assert (failed.returncode, said in failed.stderr.splitlines()[-1]) == (2, True), failed.stderr


NGINX = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/errors; events {{}}
http {{
  access_log off;
  client_body_temp_path {folder}/body; proxy_temp_path {folder}/proxy;
  fastcgi_temp_path {folder}/a; uwsgi_temp_path {folder}/b; scgi_temp_path {folder}/c;
  server {{ listen 127.0.0.1:{port}; {location} }}
}}
"""


def test_behind_the_documented_proxy(tmp_path, home):
    if not (nginx := shutil.which("nginx")):
        pytest.skip("needs nginx")
    manual = (ROOT / "docs/serving.md").read_text(encoding="utf-8")
    (location,) = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def stream(origin):
        proxy = socket.create_connection(("127.0.0.1", port))
        return connect(
            f"ws://{origin}/_stcore/stream",
            sock=proxy,
            origin=f"https://{origin}",
            proxy=None,
            max_size=None,
        )

    with server(["--allow-host", "first.test", "--allow-host", "*.lab.test"]) as (url, _):
        location = location.replace("http://127.0.0.1:8501", url)
        (tmp_path / "nginx.conf").write_text(
            NGINX.format(folder=tmp_path, port=port, location=location)
        )
        with subprocess.Popen(
            [nginx, "-c", tmp_path / "nginx.conf", "-e", tmp_path / "errors"]
        ) as proxy:
            try:
                wait_for(port)
                for name in ("first.test", "second.lab.test"):
                    with stream(name) as opened:
                        assert "stays ahead" in Client(opened).open("agreement").findings[0]
                with pytest.raises(InvalidStatus):
                    stream("elsewhere.test")
            finally:
                proxy.terminate()
