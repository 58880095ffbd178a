"""How the server shares its time between users' frames."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from dpd_app.live import Frame, alpha_slider, service
from dpd_app.live.frames import Scene
from dpd_core.plots import style


@pytest.fixture(autouse=True)
def _idle_server(monkeypatch):
    monkeypatch.setattr(service, "_TURN", asyncio.Lock())
    monkeypatch.setattr(service, "_LAST_WANTED", {})
    monkeypatch.setattr(service, "QUIET_SECONDS", 60)


def run(coroutine):
    with ThreadPoolExecutor() as pool:  # the browser tests keep a loop running on the main thread
        pool.submit(asyncio.run, coroutine).result()


def blank(_values):
    return Frame(style.figure([]))


async def ask(user, draw=blank, ahead=False):
    scene = Scene([alpha_slider()], draw, None, False)
    service.SCENES[scene.token] = scene
    request = {"token": scene.token, "positions": {"alpha": 0}, "ahead": ahead}
    return await service._frame(user, request)


def test_a_slow_frame_does_not_hold_up_another_users():
    finish = threading.Event()

    def slow(values):
        finish.wait(30)
        return blank(values)

    async def both():
        first = asyncio.create_task(ask(1, slow))
        await asyncio.sleep(0)
        assert "layout" in await ask(2)
        assert not first.done()
        finish.set()
        assert "layout" in await first

    run(both())


def test_the_server_works_ahead_only_for_a_user_who_has_it_alone():
    async def requests():
        await ask(1)
        assert await ask(1, ahead=True)
        await ask(2)
        assert await ask(1, ahead=True) is None

    run(requests())
