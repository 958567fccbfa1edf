import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from semsim.judging.journal import read_journals
from semsim.judging.task import verdict_folder

VERDICT = json.dumps({"judge": "Anna", "repeat": False, "key": "hrad\tzámek", "answers": {"similarity": 4}})


def send(address, path, body=None, **headers):
    """Always to our own server: other sites and names appear only in the headers."""
    connection = HTTPConnection("127.0.0.1", urlsplit(address).port, timeout=30)
    headers = {"Content-Type": "application/json"} | {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("POST" if body else "GET", path, body, headers)
    response = connection.getresponse()
    response.content = response.read()
    connection.close()
    return response


def test_only_its_own_page_on_this_machine_is_answered(start_server, pair_list):
    process, address = start_server(pair_list)
    port = urlsplit(address).port
    listening = [each.laddr for each in psutil.Process(process.pid).net_connections() if each.status == "LISTEN"]
    assert [tuple(each) for each in listening] == [("127.0.0.1", port)]
    refused = [
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": f"http://127.0.0.1:{port - 1}"}, 403),
        ({"Sec_Fetch_Site": "cross-site"}, 403),
        ({"Sec_Fetch_Site": "same-site"}, 403),
        ({"Host": f"other.example:{port}"}, 400),
        ({"Host": f"localhost.other.example:{port}", "Origin": f"http://localhost.other.example:{port}"}, 400),
    ]
    for headers, status in refused:
        for path, body in [("/", None), ("/main.js", None), ("/api/task", None), ("/api/answer", VERDICT)]:
            assert send(address, path, body, **headers).status == status, (headers, path)
    assert send(address, "/api/answer", VERDICT, Content_Type="text/plain").status == 415
    assert read_journals(verdict_folder(pair_list)) == []

    assert send(address, "/", Host=f"localhost:{port}").status == 200
    assert "default-src 'self'" in send(address, "/").headers["Content-Security-Policy"]
    assert send(address, "/api/answer", VERDICT, Origin=address.rstrip("/")).status == 200
    assert len(read_journals(verdict_folder(pair_list))) == 1
    for body in ("[]", "{", '{"judge": 1}', VERDICT.replace("hrad", "dům").encode()):
        assert send(address, "/api/answer", body).status == 400


def test_one_server_a_folder_and_a_stop_exports(cli, start_server, pair_list, tmp_path):
    process, address = start_server(pair_list)
    assert "another `semsim judge`" in cli("judge", pair_list, "--export", status=2).stderr
    busy = cli("judge", pair_list, "--out", tmp_path / "other", "--port", urlsplit(address).port, status=2)
    assert "cannot listen" in busy.stderr
    send(address, "/api/answer", VERDICT)
    process.terminate()
    assert process.wait(30) == 0
    assert sorted(path.name for path in verdict_folder(pair_list).iterdir()) == ["anna.jsonl", "anna.xlsx"]


@pytest.mark.parametrize(
    ("arguments", "message"), [(["--translate"], "takes a list of word pairs"), (["--corpus", "x"], "word pairs only")]
)
def test_options_that_do_not_fit_paraphrases(cli, paraphrases, arguments, message):
    assert message in cli("judge", paraphrases, *arguments, status=2).stderr
