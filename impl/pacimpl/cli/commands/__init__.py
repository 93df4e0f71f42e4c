"""One module for each command, named after it and listed in `pacimpl.cli.app.COMMANDS`.

Its `command` returns the exit status, or None for 0. `pacspec --help` loads every module, so
heavy libraries are imported inside the function.
"""
