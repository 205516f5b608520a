// The tools and threads of a command that works on a single test.
#pragma once

#include "recheck/config/SettingsResolver.h"
#include "recheck/engine/TestEnvironment.h"

namespace recheck::cli {

/// Calls `work` with the tools and settings for the test at `path`, which need
/// not exist. Under `--baseline`, their `counterpart` has the tools from before
/// the user's change.
Error withEnvironmentOf(
    const std::string &path, config::CommandLineSettings flags,
    function_ref<Error(const engine::TestEnvironment &)> work);

} // namespace recheck::cli
