// What the commands' parsers share.
#pragma once

#include "recheck/cli/Commands.h"
#include "recheck/cli/SettingsResolver.h"
#include "recheck/report/BatchRun.h"

#include <optional>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
} // namespace CLI

namespace recheck {

/// Whether `word` names a file, a folder or an `@list`.
bool looksLikeTest(StringRef word);

/// Adds `--llvm-bin` and `--llvm-release`.
void addSettingsFlags(CLI::App &app, SettingsFlags &flags);

void addColorFlag(CLI::App &app, ColorChoice &color);

/// What every way of asking for an update ends in.
int updateTests(const BatchOptions &batch, const UpdateOptions &options,
                SettingsFlags flags);

/// Gives an exit status if the command is over: after `--help`, or a mistake.
/// With `checkOptions`, also takes the options that shape checks.
std::optional<int> parseArguments(CLI::App &app, Arguments arguments,
                                  OptionUses *checkOptions = nullptr);

} // namespace recheck
