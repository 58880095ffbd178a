"""A user without a browser: sends the server what a browser would, and waits as long."""

import asyncio
import contextlib
import http.cookiejar
import json
import urllib.request
import uuid

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


@contextlib.asynccontextmanager
async def student(port, page, query=""):
    """A new session on this computer's server, with the page not yet asked for."""
    address = f"127.0.0.1:{port}"
    options = {"max_size": None, "proxy": None, "ping_interval": None, "open_timeout": 60}
    async with (
        connect(f"ws://{address}/_stcore/stream", subprotocols=["streamlit"], **options) as runs,
        connect(f"ws://{address}/live/frames", **options) as frames,
    ):
        yield Student(address, page, query, runs, frames)


class Student:
    def __init__(self, address, page, query, runs, frames):
        self.address, self.page, self.query = address, page, query
        self._runs, self._frames = runs, frames
        self.chart = None  # what the page last gave its live chart
        self.errors, self.texts = [], []
        self._widgets, self._seen = {}, set()

    async def run(self, fragment=""):
        """Run the page, as after a change of a control, until it has finished."""
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.query_string, state.fragment_id = self.page, self.query, fragment
        state.is_auto_rerun = bool(fragment)
        state.widget_states.widgets.extend(self._widgets.values())
        await self._runs.send(message.SerializeToString())
        while True:
            answer = await self._receive()
            early = answer.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            if answer.HasField("script_finished") and not early:
                return

    async def frame(self, positions, ahead=False):
        """Whether the frame at these positions arrived."""
        request = {"token": self.chart["token"], "positions": positions, "ahead": ahead}
        await self._frames.send(json.dumps(request))
        answer = json.loads(await self._frames.recv())
        if answer:
            self._seen.add(json.dumps([self.chart["token"], positions]))
            if error := json.loads(answer["changed"].get("info", "{}")).get("error"):
                self.errors.append(error)
        elif not ahead:
            self.errors.append("A frame was refused.")
        return bool(answer)

    async def release(self, name, stop):
        """Let go of a slider at this stop."""
        release = {"id": uuid.uuid4().hex, "positions": {name: stop}}
        self._set(self._chart_id).json_value = json.dumps({"release": release})
        await self.run()
        if self.chart["positions"][name] != stop:
            self.errors.append(f"The page did not follow the slider {name}.")

    async def look_ahead(self, name, count):
        """Ask for the frames along a slider, nearest first, until the server declines."""
        here = self.chart["positions"]
        for stop in sorted(range(count), key=lambda stop: abs(stop - (here[name] or 0))):
            positions = here | {name: stop}
            is_new = json.dumps([self.chart["token"], positions]) not in self._seen
            if is_new and not await self.frame(positions, ahead=True):
                return
            yield

    async def upload(self, name, content):
        """Give the page's uploader a file, and wait for the page."""
        message = BackMsg()
        message.file_urls_request.request_id = name
        message.file_urls_request.session_id = self._session
        message.file_urls_request.file_names.append(name)
        await self._runs.send(message.SerializeToString())
        while not (answer := await self._receive()).HasField("file_urls_response"):
            pass
        urls = answer.file_urls_response.file_urls[0]
        await asyncio.to_thread(_put, f"http://{self.address}", urls.upload_url, name, content)
        files = self._set(self._uploader_id).file_uploader_state_value.uploaded_file_info
        files.add(name=name, size=len(content), file_id=urls.file_id, file_urls=urls)
        await self.run()

    def _set(self, widget):
        self._widgets[widget] = BackMsg().rerun_script.widget_states.widgets.add(id=widget)
        return self._widgets[widget]

    async def _receive(self):
        message = ForwardMsg.FromString(await self._runs.recv())
        element = message.delta.new_element
        if session := message.new_session.initialize.session_id:
            self._session = session
        elif message.HasField("auto_rerun"):
            self.timer = message.auto_rerun
        elif element.HasField("bidi_component"):
            self._chart_id = element.bidi_component.id
            self.chart = json.loads(element.bidi_component.json)
            if error := json.loads(self.chart["parts"]["info"]).get("error"):
                self.errors.append(error)
        elif element.HasField("file_uploader"):
            self._uploader_id = element.file_uploader.id
        elif element.HasField("progress"):
            self.texts.append(element.progress.text)
        elif element.HasField("exception") or element.alert.format == Alert.ERROR:
            self.errors.append(element.exception.message or element.alert.body)
        return message


def _put(origin, path, name, content):
    cookies = http.cookiejar.CookieJar()
    handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(cookies)
    opener = urllib.request.build_opener(*handlers)
    opener.open(f"{origin}/_stcore/health").close()  # sets the cookie that an upload must repeat
    mark = uuid.uuid4().hex
    head = f'--{mark}\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
    headers = {"Content-Type": f"multipart/form-data; boundary={mark}"}
    headers["X-Xsrftoken"] = next(iter(cookies)).value
    body = head.encode() + content + f"\r\n--{mark}--\r\n".encode()
    opener.open(urllib.request.Request(origin + path, body, headers, method="PUT")).close()
