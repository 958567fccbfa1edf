"""Serves the judging page to this machine alone."""

import logging
import socket
import threading
from pathlib import Path
from typing import Any, TypeVar

import flask
from waitress.server import create_server

from semsim.errors import SemsimError
from semsim.judging.panel import Panel

T = TypeVar("T")

ADDRESS = "127.0.0.1"
USUAL_PORT = 8353
MOST_REQUEST_BYTES = 4 << 20
PAGE = Path(__file__).parent / "page"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(panel: Panel, title: str) -> flask.Flask:
    app = flask.Flask(__name__, static_folder=PAGE, static_url_path="")
    app.config["TRUSTED_HOSTS"] = [ADDRESS, "localhost"]  # any other name may be a site's, pointed at this machine
    one_at_a_time = threading.Lock()

    @app.before_request
    def refuse_other_sites() -> None:
        own = f"http://{flask.request.host}"
        headers = flask.request.headers
        if headers.get("Origin", own) != own or headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            flask.abort(403, "This page answers no other site. Type or paste its address into the address bar.")

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(SemsimError)
    def explain(error: SemsimError) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, 400

    @app.get("/")
    def page() -> flask.Response:
        return app.send_static_file("index.html")

    @app.get("/api/task")
    def task() -> dict[str, Any]:
        sample_size = panel.sample_size if panel.task.has_repeat_round else 0
        return {"title": title, "kind": panel.task.kind, "total": len(panel.task.keys), "sample_size": sample_size}

    @app.post("/api/<any(begin, show, answer, undo, save):action>")
    def act(action: str) -> dict[str, Any]:
        judge, repeat = _field("judge", str), _field("repeat", bool)
        with one_at_a_time:
            match action:
                case "begin":
                    return panel.begin(judge, repeat).resume()
                case "show":
                    return panel.sitting(judge, repeat).screen(_field("position", int))
                case "answer":
                    return panel.sitting(judge, repeat).answer(_field("key", str), _field("answers", dict))
                case "undo":
                    return panel.sitting(judge, repeat).undo()
                case _:
                    return {"path": str(panel.export(judge))}

    return app


def listen(port: int | None) -> socket.socket:
    """With no `port`, take the usual one if it is free, so that an open page survives a restart."""
    try:
        return socket.create_server((ADDRESS, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise SemsimError(f"cannot listen on port {port}: {error.strerror}") from error


def serve(app: flask.Flask, listener: socket.socket) -> None:
    """Returns at Ctrl+C."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    create_server(app, sockets=[listener], max_request_body_size=MOST_REQUEST_BYTES).run()


def _field(name: str, cls: type[T]) -> T:
    body = flask.request.get_json()  # refuses other content types, so no form can post here
    if not isinstance(body, dict) or not isinstance(body.get(name), cls):
        raise SemsimError(f"the request has no valid `{name}`")
    return body[name]
