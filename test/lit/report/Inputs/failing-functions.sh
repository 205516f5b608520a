#!/bin/sh
# usage: TOOL < TEST | failing-functions.sh TEST [FILECHECK_OPTION...]
# Prints the label above each check that FileCheck fails.
test=$1
FileCheck --dump-input=never "$@" 2>&1 |
  sed -n "s/^$test:\([0-9]*\):[0-9]*: error: .*/\1/p" |
  while read -r line; do
    head -n "$line" "$test" | grep -e -LABEL | tail -n 1
  done
