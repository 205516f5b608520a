"""The least that a suite needs. Each load is noted in the file $LOADS."""

import os

import lit.formats

config = globals()["config"]
config.name = "base"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll"]
config.substitutions.append(("%fold", "-passes=instsimplify"))
if "LOADS" in os.environ:
    with open(os.environ["LOADS"], "a") as loads:
        print(os.getpid(), file=loads)
