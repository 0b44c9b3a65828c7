"""A small client of the language server, for tests and benchmarks."""
from __future__ import annotations

import json
import os
import select
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Message = dict[str, Any]
PATIENCE_SECONDS = 60


class Client:
    def __init__(self, command: Sequence[str], capabilities: Message | None = None) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.received = b""
        self.seen: list[Message] = []
        self.counter = 0
        self.capabilities = self.request("initialize", capabilities=capabilities or {})["result"]
        self.notify("initialized")

    def send_bytes(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, message: object) -> None:
        body = json.dumps(message).encode()
        self.send_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def receive(self) -> Message:
        assert self.process.stdout
        while True:
            header, separator, rest = self.received.partition(b"\r\n\r\n")
            if separator and len(rest) >= (length := int(header.split(b":")[1])):
                self.received = rest[length:]
                self.seen.append(json.loads(rest[:length]))
                return self.seen[-1]
            assert select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0], "no answer"
            chunk = os.read(self.process.stdout.fileno(), 1 << 16)
            assert chunk, "the server ended"
            self.received += chunk

    def wait_for(self, is_wanted: Callable[[Message], bool]) -> Message:
        while not is_wanted(message := self.receive()):
            pass
        return message

    def notify(self, method: str, **parameters: object) -> None:
        self.send({"jsonrpc": "2.0", "method": method, "params": parameters})

    def request(self, method: str, **parameters: object) -> Message:
        self.counter += 1
        self.send({"jsonrpc": "2.0", "id": self.counter, "method": method, "params": parameters})
        return self.wait_for(lambda each: each.get("id") == self.counter and "method" not in each)

    def ask(self, method: str, path: Path, **parameters: object) -> Any:
        return self.request(f"textDocument/{method}", textDocument={"uri": path.as_uri()},
                            **parameters)["result"]

    def open(self, path: Path, text: str) -> None:
        self.notify("textDocument/didOpen", textDocument={
            "uri": path.as_uri(), "languageId": path.suffix[1:], "version": 0, "text": text})

    def change(self, path: Path, text: str) -> None:
        self.counter += 1
        self.notify("textDocument/didChange", contentChanges=[{"text": text}],
                    textDocument={"uri": path.as_uri(), "version": self.counter})

    def lenses(self, path: Path) -> list[str]:
        return [lens["command"]["title"] for lens in self.ask("codeLens", path)]

    def diagnostics(self, path: Path) -> list[Message]:
        """Waits until the file's next run has decided every function."""
        def latest(each: Message) -> bool:
            return (each.get("method") == "textDocument/publishDiagnostics"
                    and each["params"]["uri"] == path.as_uri())
        start = len(self.seen)
        self.wait_for(latest)
        while True:
            asked = len(self.seen)
            if not any("verifying" in title for title in self.lenses(path)):
                break
            if not any(map(latest, self.seen[asked:])):
                self.wait_for(latest)
        found: list[Message] = list(filter(latest, self.seen[start:]))[-1]["params"]["diagnostics"]
        return found

    def close(self) -> int:
        """The server's exit status."""
        if self.process.poll() is None:
            self.request("shutdown")
            self.notify("exit")
        self.process.communicate(timeout=PATIENCE_SECONDS)
        return self.process.returncode
