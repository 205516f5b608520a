#!/bin/sh
# Runs tests that recheck has written under real lit.
cp "$(dirname "$0")/generated.cfg.py" lit.cfg.py
# As in MLIR's suites.
case "$*" in *.mlir*) export FILECHECK_OPTS=-enable-var-scope ;; esac
exec lit -j1 --succinct --verbose --no-progress-bar "$@"
