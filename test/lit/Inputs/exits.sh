#!/bin/sh
# usage: exits.sh STATUS COMMAND...
wanted=$1
shift
"$@"
status=$?
[ "$status" = "$wanted" ] && exit 0
echo "expected exit status $wanted, got $status" >&2
exit 1
