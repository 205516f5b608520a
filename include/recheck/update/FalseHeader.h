// Hand-written tests that got the MCA header by being copied from another. That
// script, alone among them, takes its header off a test that it has nothing to
// generate for.
#pragma once

#include "recheck/exec/Runner.h"
#include "recheck/testfile/Header.h"

namespace recheck {

/// `test` as the script leaves it. Fails if any of its checks would then fail.
Expected<std::string>
removeFalseHeader(StringRef test, const Header &header, const lit::Plan &plan,
                  exec::RunnerOptions options, exec::Toolchain &toolchain,
                  exec::Executor &executor, WorkerPool &pool);

} // namespace recheck
