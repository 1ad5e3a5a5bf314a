"""An author's own Plotly figure as files, by Kaleido, which runs Plotly in a Chrome of its own."""

import atexit
import contextlib
import functools
import json
import threading
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, NamedTuple
lazy import asyncio

lazy from kaleido import Kaleido

from site_builder.errors import LabError
from site_builder.renderers.export import jsonable
from site_builder.renderers.palette import with_shades
from site_builder.renderers.plotly.theme import Spec

FONT = "Helvetica, Arial, sans-serif"
SECONDS = 90
CLOSING_SECONDS = 10


class Request(NamedTuple):
    spec: Spec  # whose layout has a width and a height
    format: str
    is_dark: bool = False


def is_installed() -> bool:
    return find_spec("kaleido") is not None


def export(requests: Sequence[Request]) -> list[bytes]:
    if not is_installed():
        raise LabError("A picture of your own Plotly figure needs Kaleido. Run `pip install kaleido`.")
    try:
        return [_chrome().draw(request) for request in requests]
    except Exception as error:  # Kaleido's errors share no class
        _chrome().close()  # it may be stuck
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        advice = "It needs Kaleido 1 or later, and Chrome, which `kaleido_get_chrome` installs."
        raise LabError(f"Kaleido could not draw a Plotly figure: {cause} {advice}") from None


class _Chrome:
    """Starting it takes longer than drawing a figure, so it stays open until this process ends.

    It is opened from a daemon thread, as in Kaleido's own server. From any other, Python would never exit.
    """

    def __init__(self) -> None:
        self._loop, self._opened = asyncio.new_event_loop(), contextlib.AsyncExitStack()
        self._kaleido: Kaleido | None = None
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def draw(self, request: Request) -> bytes:
        return asyncio.run_coroutine_threadsafe(self._draw(request), self._loop).result()

    def close(self) -> None:
        """The next drawing opens it again."""
        self._kaleido = None
        with contextlib.suppress(Exception):
            asyncio.run_coroutine_threadsafe(self._opened.aclose(), self._loop).result(CLOSING_SECONDS)

    async def _draw(self, request: Request) -> bytes:
        if self._kaleido is None:
            kaleido = Kaleido(mathjax=False, timeout=SECONDS)  # MathJax would come from the internet
            await self._opened.enter_async_context(kaleido)
            self._kaleido = kaleido
            atexit.register(self.close)  # only now, so that it closes before its temporary folder is removed
        return bytes(await self._kaleido.calc_fig(_figure(request), opts=_options(request)))


@functools.cache
def _chrome() -> _Chrome:
    return _Chrome()


def _figure(request: Request) -> Any:
    figure = json.loads(with_shades(json.dumps(jsonable(request.spec)), request.is_dark))
    figure["layout"]["font"] = {"family": FONT} | figure["layout"].get("font", {})
    return figure


def _options(request: Request) -> Any:
    size = {side: request.spec["layout"][side] for side in ("width", "height")}
    return size | {"format": request.format, "scale": 2 if request.format == "png" else 1}
