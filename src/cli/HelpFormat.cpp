#include "HelpFormat.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <CLI/CLI.hpp>

namespace recheck::cli {
namespace {

using Options = std::vector<const CLI::Option *>;

struct HelpSection {
  StringLiteral title;
  StringLiteral options;
};

constexpr auto tasks = std::to_array<HelpSection>({
    {"Looking without writing", "--check --diff --staged"},
    {"Choosing tests",
     "--changed --from-lit --only-failing --update-only --shard"},
    {"Choosing what to write", "--function --only-new --accept --again --kind "
                               "--format-version --llvm-release"},
    {"Hand-written tests", "--mend --adopt --force"},
    {"The compiler from before your change", "--baseline --precommit"},
    {"Prefixes", "--split-prefixes --merge-prefixes --max-prefixes"},
    {"Finding tools", "--llvm-bin --lit --no-lit --param --run --dump-config"},
    {"Running tools", "--jobs --timeout --no-warm --no-cache"},
    {"Reporting", "--json --html --quiet --verbose --color"},
});

class HelpFormatter final : public CLI::Formatter {
public:
  explicit HelpFormatter(HelpLayout layout) : layout(layout) {}

  /// Lists `options` under the titles in `tasks`. The options that belong to no
  /// task come first.
  std::string make_group(std::string title, bool isPositional,
                         Options options) const override {
    std::string text;
    for (const HelpSection &task : tasks)
      if (Options taken = takeOptions(task, options); !taken.empty())
        text +=
            CLI::Formatter::make_group(task.title.str(), isPositional, taken);
    return CLI::Formatter::make_group(title, isPositional, options) + text;
  }

  /// Drops "Needs:" and "Excludes:" from an option's help. The error message
  /// says so when the user gets that wrong.
  std::string make_option_opts(const CLI::Option *option) const override {
    std::string text = CLI::Formatter::make_option_opts(option);
    return replaceAll(
        StringRef(text).split(" Needs:").first.split(" Excludes:").first,
        "... ...", "...");
  }

  /// Shows `--changed[=BASE]` in place of CLI11's `--changed{HEAD}`.
  std::string make_option_name(const CLI::Option *option,
                               bool isPositional) const override {
    return replaceAll(CLI::Formatter::make_option_name(option, isPositional),
                      "{HEAD}", "[=BASE]");
  }

private:
  Options takeOptions(const HelpSection &task, Options &options) const {
    Options taken;
    if (layout == HelpLayout::OneList)
      return taken;
    for (StringRef name : llvm::split(task.options, ' ')) {
      auto found = llvm::find_if(options, [&](const CLI::Option *option) {
        return option->check_name(name.str());
      });
      if (found == options.end())
        continue;
      taken.push_back(*found);
      options.erase(found);
    }
    return taken;
  }

  HelpLayout layout;
};

/// Turns off the formatting with which newer versions of CLI11 would reflow the
/// tables in our help.
template <typename HelpFormatter> void keepLayout(HelpFormatter &formatter) {
  if constexpr (requires { formatter.enable_footer_formatting(false); }) {
    formatter.enable_description_formatting(false);
    formatter.enable_footer_formatting(false);
  }
}

} // namespace

void setHelpLayout(CLI::App &app, HelpLayout layout) {
  auto formatter = std::make_shared<HelpFormatter>(layout);
  keepLayout(*formatter);
  formatter->label("TEXT", "");
  formatter->label("REQUIRED", "(required)");
  app.formatter(formatter);
}

} // namespace recheck::cli
