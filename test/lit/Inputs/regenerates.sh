#!/bin/sh
# usage: regenerates.sh TEST [OPTION...]
# TEST is a finished test. From its source alone, recheck must write it again,
# byte for byte. It must pass lit, and a plain second run must find no work.
set -e
test=$1
shift
mv "$test" "$test.expected"
sed -E '/RUN:|DEFINE:|REQUIRES:|END\.|^[;#] UTC_ARGS:/b
        /^ *(;|#|\/\/)+ *([A-Z][A-Z0-9_-]*|recheck):/d
        /^ *;\.?$/d' "$test.expected" >"$test"
case $test in *.mlir) sed -i -E '\,^ *//\.?$,d' "$test" ;; esac
if cmp -s "$test" "$test.expected"; then
  echo "$test has no checks to write" >&2
  exit 1
fi
recheck "$@" "$test"
diff -u "$test.expected" "$test"
recheck --check "$test"
exec sh "$(dirname "$0")/passes.sh" "$test"
