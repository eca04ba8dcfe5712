"""A client that speaks the app's websocket protocol, for when browsers would be too heavy."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect


class Client:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._asked = socket, BackMsg()
        self.elements: list[Any] = []

    def open(self, page: str, **query: str) -> "Client":
        """Wait until the page is drawn."""
        self._asked = BackMsg()
        self._asked.rerun_script.page_name = page
        self._asked.rerun_script.query_string = urlencode(query)
        return self._run(self._asked)

    def click(self, label: str) -> "Client":
        (button,) = (button for button in self.of_kind("button") if button.label == label)
        message = BackMsg()
        message.CopyFrom(self._asked)
        message.rerun_script.widget_states.widgets.add(id=button.id, trigger_value=True)
        return self._run(message)

    def of_kind(self, kind: str) -> list[Any]:
        return [getattr(e, kind) for e in self.elements if e.WhichOneof("type") == kind]

    @property
    def findings(self) -> list[str]:
        bodies = (its.body for its in self.of_kind("html") if 'class="finding"' in its.body)
        return [html.unescape(re.sub("<[^>]+>", "", body)) for body in bodies]

    @property
    def alerts(self) -> list[str]:
        """Without the escapes that keep them from being read as Markdown."""
        return [re.sub(r"\\(.)|\u2060", r"\1", its.body) for its in self.of_kind("alert")]

    def _run(self, message: BackMsg) -> "Client":
        self._socket.send(message.SerializeToString())
        self.elements = []
        while True:
            reply = ForwardMsg.FromString(self._socket.recv(timeout=300, decode=False))
            if reply.delta.HasField("new_element"):
                self.elements.append(reply.delta.new_element)
            elif reply.WhichOneof("type") == "script_finished":
                if reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    return self
                self.elements = []


@contextmanager
def client(url: str, **headers: str) -> Iterator[Client]:
    address = url.replace("http", "ws", 1) + "/_stcore/stream"
    with connect(address, additional_headers=headers, proxy=None, max_size=None) as socket:
        yield Client(socket)
