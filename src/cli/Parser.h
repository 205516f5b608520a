// What the commands' parsers share.
#pragma once

#include "Commands.h"
#include "HelpFormat.h"
#include "recheck/config/SettingsResolver.h"
#include "recheck/report/Reporter.h"

#include <optional>

namespace CLI { // NOLINT(readability-identifier-naming)
class Option;
} // namespace CLI

namespace recheck::cli {

/// Whether `word` names a file, a folder or an `@list`.
bool looksLikeTest(StringRef word);

/// Adds `--llvm-bin`, `--llvm-release`, `--lit` and `--no-lit`.
void addSettingsFlags(CLI::App &app, config::CommandLineSettings &flags);

CLI::Option *addBaselineOption(CLI::App &app,
                               config::CommandLineSettings &flags);

void addColorFlag(CLI::App &app, report::ColorChoice &color);

void addJobsOption(CLI::App &app, unsigned &jobs);

/// Adds `--timeout`.
void addTimeoutFlag(CLI::App &app, std::chrono::seconds &timeout);

CLI::Option *addMaxPrefixesOption(CLI::App &app, unsigned &most);

/// Adds `--check` and `--diff`.
void addModeFlags(CLI::App &app, report::ReporterOptions &options);

/// Parses `arguments` with `app`. Gives an exit status if the command is over:
/// after `--help`, or a mistake. With `checkOptions`, also takes the options
/// that a test's header can record, such as `--check-globals`.
std::optional<int>
parseArguments(CLI::App &app, Arguments arguments,
               testfile::HeaderOptionUses *checkOptions = nullptr,
               HelpLayout layout = HelpLayout::OneList);

} // namespace recheck::cli
