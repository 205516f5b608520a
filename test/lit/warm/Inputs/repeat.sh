#!/bin/sh
# usage: repeat.sh TOOL
# Starts a test that runs TOOL often enough to have it warmed.
for number in 1 2 3 4 5 6; do
  echo "# RUN: $1 $number | FileCheck %s --check-prefix=FIRST"
done
echo "# FIRST: cold"
