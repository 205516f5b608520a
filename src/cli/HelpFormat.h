#pragma once

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
} // namespace CLI

namespace recheck::cli {

enum class HelpLayout { OneList, ByTask };

void setHelpLayout(CLI::App &app, HelpLayout layout);

} // namespace recheck::cli
