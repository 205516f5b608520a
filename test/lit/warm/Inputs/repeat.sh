#!/bin/sh
# usage: repeat.sh TOOL warm|cold
# Starts a test that runs TOOL twice, which is enough to have it warmed, and
# that passes if TOOL starts in the given way.
for number in 1 2; do
  echo "# RUN: $1 $number | FileCheck %s --check-prefix=FIRST"
done
echo "# FIRST: $2"
