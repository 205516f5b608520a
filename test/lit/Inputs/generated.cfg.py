"""Runs the tests that recheck has written, as an LLVM tree would."""

import os
import subprocess

import lit.formats

config = globals()["config"]
config.name = "generated"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".ll", ".mir", ".c", ".cpp", ".m", ".cl", ".txt"]
config.suffixes += [".s", ".S", ".asm", ".mlir", ".test"]
config.environment["PATH"] = os.environ["PATH"]
config.available_features.add("x86-registered-target")

headers = subprocess.check_output(
    ["clang", "-print-file-name=include"], text=True
).strip()
config.substitutions += [
    ("%clang_cc1", f"clang -cc1 -internal-isystem {headers} -nostdsysteminc"),
    ("%clangxx", "clang --driver-mode=g++"),
    ("%clang", "clang"),
]
