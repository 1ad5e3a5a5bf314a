"""An author's own Plotly figure as files, by Kaleido, which runs Plotly in a Chrome of its own."""

import asyncio
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import Any, NamedTuple

lazy from kaleido import Kaleido

from site_builder.errors import LabError
from site_builder.renderers.export import jsonable
from site_builder.renderers.palette import with_shades
from site_builder.renderers.plotly.theme import Spec

FONT = "Helvetica, Arial, sans-serif"
SECONDS = 90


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
        with ThreadPoolExecutor(1) as thread:  # the caller's may have an event loop running
            return thread.submit(asyncio.run, _export(requests)).result()
    except Exception as error:  # Kaleido's errors share no class
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        advice = "It needs Kaleido 1 or later, and Chrome, which `kaleido_get_chrome` installs."
        raise LabError(f"Kaleido could not draw a Plotly figure: {cause} {advice}") from None


async def _export(requests: Sequence[Request]) -> list[bytes]:
    async with Kaleido(mathjax=False, timeout=SECONDS) as chrome:  # MathJax would come from the internet
        return [await chrome.calc_fig(_figure(request), opts=_options(request)) for request in requests]


def _figure(request: Request) -> Any:
    figure = json.loads(with_shades(json.dumps(jsonable(request.spec)), request.is_dark))
    figure["layout"]["font"] = {"family": FONT} | figure["layout"].get("font", {})
    return figure


def _options(request: Request) -> Any:
    size = {side: request.spec["layout"][side] for side in ("width", "height")}
    return size | {"format": request.format, "scale": 2 if request.format == "png" else 1}
