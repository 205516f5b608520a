#!/bin/sh
# Gives the second file the bytes of the first, and keeps its inode and its date.
touch -r "$2" "$1" && cat "$1" >"$2" && touch -r "$1" "$2"
