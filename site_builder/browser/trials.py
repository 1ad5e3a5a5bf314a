"""Runs one trial from a published bundle. assets/panel/worker.js calls it, with the files in place."""

import ast
import importlib.abc
import inspect
import json
import os
import pkgutil
import shutil
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import asdict
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NoReturn

from site_builder import facade
from site_builder.browser import loops
from site_builder.content.digits import Notation
from site_builder.content.panels.readings import View
from site_builder.content.panels.scales import Extent
from site_builder.data import values
from site_builder.engine.store.keys import step_key
from site_builder.engine.store.pickles import Unpickler
from site_builder.errors import LabError
from site_builder.sources.finder import module_spec


class BundleImporter(importlib.abc.MetaPathFinder):
    """Imports the bundle's modules, which it compiles once for all runs."""

    def __init__(self, modules: Mapping[str, Any], root: Path, watch: loops.LoopCounter) -> None:
        self.modules, self.root, self.watch = modules, root, watch
        self.compiled: dict[str, CodeType] = {}

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if (module := self.modules.get(fullname)) is None:
            return None
        folder = os.path.dirname(module["path"]) if module["path"].endswith(".py") else module["path"]
        folders = [folder] if module["is_package"] else None
        return module_spec(fullname, str(self.root), module["path"], folders, self._execute)

    def _execute(self, module: ModuleType) -> None:
        name = module.__name__
        if name not in self.compiled:
            path, text = self.modules[name]["path"], self.modules[name]["text"]
            self.compiled[name] = compile(loops.with_hooks(ast.parse(text, path)), path, "exec")
        vars(module)[loops.HOOK] = self.watch
        exec(self.compiled[name], vars(module))


class Trials:
    """Also the facade's runtime. `home` holds the downloaded files, under their published names."""

    def __init__(self, manifest: str, home: str, report: loops.ReportPasses) -> None:
        self.bundle, self.home = json.loads(manifest), Path(home)
        self.root = self.home / "project"
        sys.meta_path.insert(0, BundleImporter(self.bundle["modules"], self.root, loops.LoopCounter(report)))
        facade.runtime = self

    def run(self, texts: str) -> str:
        """From a JSON list with a text per control, to the run's reading or its error as JSON."""
        try:
            self._reset()
            settings = dict(map(_setting, self.bundle["controls"], json.loads(texts), strict=True))
            result = facade.awaited(pkgutil.resolve_name(self.bundle["function"])(**settings))
            returned = list(result) if inspect.isgenerator(result) else result
            plain = values.loads(values.dumps(returned, "The result"))
            rows = [plain] if isinstance(plain, dict) else plain
            return json.dumps(self._outcome([settings | row for row in rows]))
        except (Exception, SystemExit) as error:
            return json.dumps({"error": self._explain(error)})

    def step(self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if "<locals>" in function.__qualname__:  # a build does not store these either
            return function(*args, **kwargs)
        file = self.bundle["steps"].get(step_key(function, args, kwargs, str(self.root)))
        if file is None:
            raise LabError(
                f"These settings need a value of the step “{function.__name__}” that this site has not "
                "stored, and steps are not computed in the browser. Try settings nearer to a stored run."
            )
        with (self.home / file).open("rb") as value:
            return Unpickler(value, str(self.root)).load()

    def workdir(self) -> Path:
        (folder := self.root / ".work").mkdir(exist_ok=True)
        return folder

    def results(self, name: str) -> NoReturn:
        raise LabError(f"This experiment reads the results of {name}, which the browser does not have.")

    def _outcome(self, rows: list[dict[str, Any]]) -> dict[str, Any]:
        """The run's reading, with a scale for each axis that holds both it and the stored runs."""
        fields = self.bundle["view"]
        view = View(**fields | {"notation": Notation(**fields["notation"])})
        reading = view.reading(rows)
        places = {"x": [x for x, _ in reading.points], "y": [y for _, y in reading.points]}
        scales = {
            letter: Extent(**stored).including(places[letter]).scale(view)
            for letter, stored in self.bundle["extents"].items()
        }
        return asdict(reading) | {"scales": scales}

    def _reset(self) -> None:
        """No run sees the modules or the files that another has left."""
        for name in self.bundle["modules"]:
            sys.modules.pop(name, None)
        os.chdir(self.home)
        shutil.rmtree(self.root, ignore_errors=True)
        for module in self.bundle["modules"].values():
            (self.root / module["path"]).parent.mkdir(parents=True, exist_ok=True)
        for path, file in self.bundle["files"].items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.home / file, self.root / path)
        os.chdir(self.root)

    def _explain(self, error: BaseException) -> str:
        if isinstance(error, LabError):
            return str(error)
        if isinstance(error, ModuleNotFoundError):
            return f"This run needs the module {error.name}, which this site does not give the browser."
        paths = {module["path"] for module in self.bundle["modules"].values()}
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in paths]
        place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
        return f"{type(error).__name__}: {error}{place}"


def _setting(control: Mapping[str, Any], text: str) -> tuple[str, Any]:
    choices = values.loads(control["choices"])
    if text in choices:
        return control["name"], choices[text]
    return control["name"], int(text) if control["whole"] else float(text)
