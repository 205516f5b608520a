"""Has lit find and load the configuration of a folder."""

from __future__ import annotations

import importlib
import os
import traceback
from pathlib import Path
from typing import Any, Iterator, NoReturn, Optional

from . import Request, formats, tests
from .answer import Answer


class Failure(Exception):
    """A configuration that does not load."""

    def __init__(self, cause: BaseException, file: str) -> None:
        # lit turns an exception in a configuration into a call of `fatal`.
        if isinstance(cause, SystemExit) and cause.__context__:
            if str(cause.code).startswith("unable to parse config file"):
                cause = cause.__context__
        line = 0
        for frame, number in traceback.walk_tb(cause.__traceback__):
            if "lit_config" in frame.f_globals:
                file, line = frame.f_code.co_filename, number
        message = f"{type(cause).__name__}: {cause}"
        if isinstance(cause, SyntaxError):
            file, line = cause.filename or file, cause.lineno or 0
            message = f"SyntaxError: {cause.msg}"
        elif isinstance(cause, SystemExit):
            code = cause.code
            message = code if isinstance(code, str) else f"it exits with status {code}"
        self.record = {"failure": " ".join(message.split()), "file": file, "line": line}


class Loader:
    """Has lit load each configuration once."""

    def __init__(self, lit_config: Any, sites: list[str], builds: list[str]) -> None:
        self.discovery: Any = importlib.import_module("lit.discovery")
        self.lit_config = lit_config
        self.sites = sites
        self.builds = builds
        # For each folder that has a lit.cfg.py, the suite and its llvm_config.
        self.suites: dict[str, Any] = {}
        self.local_configs: dict[Any, Any] = {}
        # lit resolves links before it looks into the map, but llvm-lit does not.
        self.mapped = {
            os.path.realpath(source): site
            for source, site in lit_config.params.get("config_map", {}).items()
        }
        lit_config.params["config_map"] = self.mapped
        lit_config.fatal = lit_config.error = self.stop
        # lit reads .lit_test_times.txt only to order tests, and rewrites it on each
        # run. As an input, that file would make every run of lit drop our cache.
        tests.read_test_times = lambda suite: {}

    @staticmethod
    def stop(message: str) -> NoReturn:
        raise SystemExit(str(message))

    def config_in(self, folder: Path) -> str:
        return self.discovery.dirContainsTestSuite(str(folder), self.lit_config) or ""

    def root_of(self, folder: Path) -> Optional[Path]:
        way = [folder, *folder.parents]
        root = next((step for step in way if self.config_in(step)), None)
        # A suite may be nothing but a site file in the build.
        for site in map(Path, [] if root else self.sites):
            if self.config_in(site):
                sources = Path(os.path.realpath(self.suite_at(site).source_root))
                if sources in way:
                    self.suites.setdefault(str(sources), self.suites[str(site)])
                    return sources
        return root

    def possible_sites(self, root: Path) -> Iterator[Path]:
        """The folders whose site file may be that of the sources in `root`."""
        folders = [Path(site) for site in self.sites]
        own = self.config_in(root)
        if os.path.realpath(own) not in self.mapped and ".site." not in Path(own).name:
            tails = [root.parts[start:] for start in range(1, len(root.parts) + 1)]
            folders += [Path(build, *tail) for build in self.builds for tail in tails]
        taken = {os.path.realpath(site) for site in self.mapped.values()}
        for folder in dict.fromkeys(folders):
            site = self.config_in(folder)
            is_free = str(folder) in self.sites or os.path.realpath(site) not in taken
            if ".site." in Path(site).name and is_free:
                yield folder

    def load_suite(self, folder: Path) -> Any:
        # A site file sets this for the lit.cfg.py that it loads.
        setattr(importlib.import_module("lit.llvm"), "llvm_config", None)
        try:
            return self.discovery.getTestSuite(str(folder), self.lit_config, {})[0]
        except (Exception, SystemExit) as cause:
            raise Failure(cause, self.config_in(folder)) from None

    def find_suite(self, root: Path) -> Any:
        for folder in self.possible_sites(root):
            suite = self.load_suite(folder)
            if os.path.realpath(suite.source_root) == str(root):
                return suite
        return self.load_suite(root)

    def suite_at(self, root: Path) -> Any:
        llvm = importlib.import_module("lit.llvm")
        if str(root) not in self.suites:
            try:
                self.suites[str(root)] = self.find_suite(root), llvm.llvm_config
            except Failure as failure:
                self.suites[str(root)] = failure, None
        suite, llvm_config = self.suites[str(root)]
        if isinstance(suite, Failure):
            raise suite
        setattr(llvm, "llvm_config", llvm_config)
        return suite

    def load(self, path: Path) -> Any:
        """The test at `path`, which need not exist, with its configuration."""
        folder = path.parent
        root = self.root_of(folder)
        if root is None:
            raise Failure(SystemExit("it finds no test suite"), str(folder))
        suite = self.suite_at(root)
        sources = Path(os.path.realpath(suite.source_root))
        inside = sources in [folder, *folder.parents]
        names = folder.relative_to(sources if inside else root).parts
        try:
            config = self.discovery.getLocalConfig(
                suite, names, self.lit_config, self.local_configs
            )
        except (Exception, SystemExit) as cause:
            raise Failure(cause, self.config_in(root)) from None
        return tests.Test(suite, (*names, path.name), config)

    def is_excluded(self, folder: Path, top: str) -> bool:
        """Whether a search from `top`, or the suite's root, stays out of it."""
        start = Path(top) if top else self.root_of(folder)
        way = [folder, *folder.parents]
        if start not in way:
            return False
        for step in reversed(way[: way.index(start)]):
            try:
                if step.name in self.load(step).config.excludes:
                    return True
            except Failure:
                # It is told for the tests that it concerns.
                continue
        return False

    def describe(self, request: Request) -> str:
        answer = Answer(os.pathsep.join(request.get("preferred", [])))
        for folder, top in zip(map(Path, request["folder"]), request["top"]):
            try:
                if self.sites and self.root_of(folder) is None:
                    answer.folders.append({"outside": True})
                elif self.is_excluded(folder, top):
                    answer.folders.append({"excluded": True})
                else:
                    answer.folders.append(answer.describe(self.load(folder / "_")))
            except Failure as failure:
                answer.folders.append(failure.record)
            except Exception as cause:
                way = map(self.config_in, [folder, *folder.parents])
                config = next(filter(None, way), "")
                answer.folders.append(Failure(cause, config).record)
        return answer.to_json()

    def find_test(self, request: Request) -> Any:
        if "test" in request:
            return self.load(Path(request["test"][0]))
        # Outside a suite, the request has all that a configuration would set.
        folder, name = os.path.split(request["loneTest"][0])
        configs = importlib.import_module("lit.TestingConfig")
        config = configs.TestingConfig.fromdefaults(self.lit_config)
        config.name = "recheck"
        config.test_format = formats.ShTest(execute_external=False)
        suite = tests.TestSuite(config.name, folder, folder, config)
        return tests.Test(suite, (name,), config)
