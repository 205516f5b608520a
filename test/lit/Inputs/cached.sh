#!/bin/sh
# usage: cached.sh HITS STATUS ARGUMENT...
hits=$1 status=$2
shift 2
said=$(XDG_CACHE_HOME=$PWD/cache recheck --check -v "$@" 2>&1)
actual=$?
echo "$said"
[ "$actual" = "$status" ] &&
  [ "$(echo "$said" | grep -c '^1 result came from the cache$')" = "$hits" ]
