"""Ends a pytest run with a summary, and fails a full run in which a statement has no evidence."""

import pytest

import pacspec
from proofs_tests.ledger import summary, table
from proofs_tests.ledger.cited import CITED


def pytest_addoption(parser):
    parser.addoption("--deep", action="store_true", help="add the long checks and more examples")
    parser.addoption("--ledger", action="store_true", help="print every row, with its figures")
    parser.addoption("--write-docs", action="store_true", help="rewrite what is generated")


def pytest_configure(config):
    config.addinivalue_line("markers", "ledger: what the test shows; see ledger/marks.py")
    config.addinivalue_line("markers", "deep: runs only with --deep")
    config.pluginmanager.register(Ledger(config))


def _findings(item, outcome):
    """The fields of each `Finding` that the test's marks and its measurements give."""
    found = []
    for mark in item.iter_markers("ledger"):
        details = mark.kwargs | dict(item.user_properties)
        rest = details.get("scope", ""), details.get("formula", False), details.get("uses", ())
        found += [(name, details["kind"], outcome, *rest) for name in details["names"]]
    return found


class Ledger:
    def __init__(self, config):
        self.config = config
        self.findings, self.complaints, self.constants = [], [], []
        self.waiting = {}
        """What each test that is left to the deep run would show, by the test's name."""
        whole_suite = {config.rootpath, config.rootpath / "proofs_tests"}
        chosen = {(config.invocation_params.dir / path).resolve() for path in config.args}
        narrowed = ("collectonly", "lf", "ignore", "ignore_glob", "keyword", "markexpr", "deselect")
        self.is_full = bool(chosen & whole_suite) and not any(
            config.getoption(option, None) for option in narrowed
        )

    def pytest_deselected(self, items):
        self.is_full = self.is_full and all(item.nodeid in self.waiting for item in items)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        if self.config.getoption("deep"):
            return
        deep = [item for item in items if item.get_closest_marker("deep")]
        items[:] = [item for item in items if not item.get_closest_marker("deep")]
        self.waiting = {item.nodeid: _findings(item, "skipped") for item in deep}
        self.config.hook.pytest_deselected(items=deep)
        if hasattr(self.config, "workeroutput"):
            self.config.workeroutput["ledger"] = self.waiting, self.is_full

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node):
        """In a parallel run only the workers collect, so they say what they left out."""
        waiting, is_full = getattr(node, "workeroutput", {}).get("ledger", ({}, True))
        self.waiting |= waiting
        self.is_full = self.is_full and is_full

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item):
        report = yield
        if report.when == "call" or not report.passed:
            # On the report, which is all that a parallel worker sends back.
            report.ledger = _findings(item, report.outcome)
        return report

    def pytest_runtest_logreport(self, report):
        self.findings += [table.Finding(*each) for each in getattr(report, "ledger", [])]
        if report.when == "call":
            self.constants += dict(report.user_properties).get("rejected", [])

    def rows(self):
        statements = {**pacspec.catalogue, **pacspec.misstatements}
        has_formula = {name: isinstance(each, pacspec.Bound) for name, each in statements.items()}
        assumed = {name for name, each in statements.items() if each.kind == "assumption"}
        waiting = [table.Finding(*each) for found in self.waiting.values() for each in found]
        return table.rows(has_formula, self.findings + waiting, CITED, assumed)

    def pytest_sessionfinish(self, session, exitstatus):
        if not self.is_full or hasattr(self.config, "workerinput"):
            return
        self.complaints = [f"{row.name}: {row.gap}" for row in self.rows() if row.gap]
        # A test that reads a stale ledger may fail, and must not stop the ledger being rewritten.
        has_ended = exitstatus in (0, 1) and not (session.shouldfail or session.shouldstop)
        is_due = exitstatus == 0 or (has_ended and self.config.getoption("write_docs"))
        if is_due and not self.complaints and not self.config.getoption("deep"):
            self.complaints = self._stale_files()
        if exitstatus == 0 and self.complaints:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _stale_files(self):
        from proofs_tests.ledger import pages

        rewrite = self.config.getoption("write_docs")
        return [
            f"{path.name} is not current. Run make docs."
            for path, text in pages.from_the_run(self.rows()).items()
            if not pages.is_current(path, text, rewrite)
        ]

    def pytest_terminal_summary(self, terminalreporter):
        if self.constants:
            share = f"{sum(self.constants)} of {len(self.constants)}"
            terminalreporter.line(f"The proofs alone reject {share} tightened constants.")
        touched = {finding.name for finding in self.findings}
        rows = [row for row in self.rows() if self.is_full or row.name in touched]
        if not rows:
            return
        terminalreporter.section("ledger" if self.is_full else "ledger of a partial run")
        lines = [*table.lines(rows)] if self.config.getoption("ledger") else []
        lines += summary.lines(rows, pacspec.catalogue, len(self.waiting), is_full=self.is_full)
        for line in lines:
            terminalreporter.line(line)
        for complaint in self.complaints:
            terminalreporter.line(f"FAILED {complaint}", red=True)
