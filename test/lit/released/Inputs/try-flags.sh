#!/bin/sh
# Runs each line of flags.txt in a folder of its own, and names those that fail.
inputs=$(dirname "$0")
recheck=$(command -v recheck)
status=0
while IFS= read -r line <&3; do
  case $line in '' | '#'*) continue ;; esac
  rm -rf work
  cp -R "$inputs" work
  cp work/fresh/* work
  for script in '' _llc _mir _cc _analyze _mc _mca _givaluetracking _any; do
    ln -s "$recheck" "work/update${script}_test_checks.py"
  done
  if ! (cd work && sh -c "$line") >said 2>&1; then
    echo "failed: $line"
    cat said
    status=1
  fi
done 3<"$inputs/flags.txt"
exit $status
