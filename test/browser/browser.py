"""Drives headless Chromium through its debugging pipe."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
    "--window-size=1280,900",
]


class Browser:
    def __init__(self, chromium: str, profile: Path) -> None:
        command = [chromium, *FLAGS, f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        # Chromium reads commands from descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 >&2', "sh", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.unread = b""
        self.serial = 0
        self.events: list[Any] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call(
            "Target.attachToTarget", flatten=True, **target
        )
        for domain in ["Page", "Runtime", "Network"]:
            self.call(f"{domain}.enable")

    def close(self) -> None:
        self.session = {}
        self.call("Browser.close")
        self.process.communicate()

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            piece = self.process.stdout.read(1 << 20)
            if not piece:
                raise RuntimeError("Chromium has ended")
            self.unread += piece
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        self.serial += 1
        request = {"id": self.serial, "method": method, "params": params}
        text = json.dumps({**request, **self.session})
        self.process.stdin.write(text.encode() + b"\0")
        while (answer := self.receive()).get("id") != self.serial:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def heard(self, method: str) -> list[Any]:
        """The events of one type since the page was opened."""
        return [e["params"] for e in self.events if e["method"] == method]

    def open(self, page: Path) -> None:
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.heard("Page.loadEventFired"):
            self.receive()

    def evaluate(self, script: str) -> Any:
        answer = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True
        )
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["result"]["description"])
        return answer["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        nodes = f"document.querySelectorAll({json.dumps(selector)})"
        return list(self.evaluate(f"[...{nodes}].map(n => n.textContent)"))

    def click(self, selector: str) -> None:
        """Clicks with the mouse, so a hidden or covered element misses it."""
        box = self.evaluate(
            f"""{{ const node = document.querySelector({json.dumps(selector)});
            node.scrollIntoView({{block: "center"}});
            node.getBoundingClientRect().toJSON(); }}"""
        )
        for action in ["mousePressed", "mouseReleased"]:
            self.call(
                "Input.dispatchMouseEvent",
                type=action,
                x=box["x"] + min(box["width"] / 2, 20),
                y=box["y"] + box["height"] / 2,
                button="left",
                clickCount=1,
            )

    def type(self, selector: str, text: str) -> None:
        self.click(selector)
        self.call("Input.insertText", text=text)

    def prefer(self, scheme: str) -> None:
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.call("Emulation.setEmulatedMedia", features=[feature])
