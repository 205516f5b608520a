"""End-to-end tests: the real binary, real compilers, real FileCheck.

A test unpacks its inputs with split-file. Since lit would read their RUN
lines too, its own directives stop at an `END.` line.
"""

import os
import shlex

import lit.formats

config = globals()["config"]
params = globals()["lit_config"].params

here = os.path.dirname(__file__)
recheck = os.path.abspath(params.get("recheck", "build/recheck"))
llvm_bin = params.get("llvm_bin", "/usr/lib/llvm-22/bin")

config.name = "recheck"
config.llvm_bin = llvm_bin
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".test"]
config.excludes = ["Inputs"]
config.test_source_root = here
config.test_exec_root = os.path.abspath(params.get("output", "build/test/lit"))
config.environment["PATH"] = os.pathsep.join(
    [os.path.dirname(recheck), llvm_bin, os.environ["PATH"]]
)
# No test touches the user's cache.
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")
if params.get("sanitizers"):
    config.available_features.add("sanitizer")
# Warm tools, the cache of results, and extended attributes.
if params.get("posix_only") != "1":
    config.available_features.add("linux-build")
config.substitutions += [
    ("%unpack", "rm -rf %t && split-file %s %t && cd %t"),
    # Runs the named files, in the working folder, as lit tests.
    ("%passes", shlex.join(["sh", os.path.join(here, "Inputs/passes.sh")])),
    # Strips a finished test of its checks, and expects to get it back.
    ("%regenerates", shlex.join(["sh", os.path.join(here, "Inputs/regenerates.sh")])),
    # Like `not`, for one exit status: `%exits 2 recheck a.ll`.
    ("%exits", shlex.join(["sh", os.path.join(here, "Inputs/exits.sh")])),
    # `%hits 0 a.ll`: `recheck --check` exits so, with or without the cache's help.
    ("%hits", shlex.join(["sh", os.path.join(here, "Inputs/cached.sh"), "1"])),
    ("%misses", shlex.join(["sh", os.path.join(here, "Inputs/cached.sh"), "0"])),
    ("%llvm-bin", shlex.quote(llvm_bin)),
    ("%recheck", shlex.quote(recheck)),
    ("%root", shlex.quote(os.path.dirname(os.path.dirname(here)))),
]
