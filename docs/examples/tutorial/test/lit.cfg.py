import os

import lit.formats

config = globals()["config"]
top = os.path.dirname(os.path.dirname(__file__))

config.name = "tutorial"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll"]
config.test_source_root = f"{top}/test"
config.test_exec_root = f"{top}/out"
config.environment["PATH"] = f"{top}/bin:{os.environ['PATH']}"
