#!/bin/sh
# Runs tests that recheck has written under real lit.
cp "$(dirname "$0")/generated.cfg.py" lit.cfg.py
exec lit -j1 --succinct --verbose --no-progress-bar "$@"
