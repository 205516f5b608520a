// The command lines of LLVM's scripts, for links that bear their names.

#include "recheck/cli/Parser.h"
#include "recheck/support/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"

#include <CLI/CLI.hpp>

namespace recheck {

namespace {

Error parseScriptArguments(const Script &script, Arguments arguments,
                           OptionUses &uses, std::vector<std::string> &paths) {
  std::vector<const Option *> known = optionsOf(script);
  std::vector<std::string> words;
  for (const std::string &word : arguments)
    words.push_back(expandAbbreviation(word, known));
  for (Arguments rest = words; !rest.empty();) {
    if (rest.front() == "--") {
      llvm::append_range(paths, rest.drop_front());
      break;
    }
    Expected<std::optional<OptionUse>> use =
        consumeOption(rest, known, looksLikeTest);
    if (!use)
      return use.takeError();
    if (*use)
      uses.push_back(std::move(**use));
    else if (rest.front().starts_with("-"))
      return makeError(Code::BadOption, commandLine, "{} has no option '{}'",
                       script.fileName, rest.front());
    else
      paths.push_back(rest.consume_front());
  }
  if (paths.empty())
    return makeError(Code::BadOption, commandLine, "no tests were given");
  CheckOptions trial;
  return applyOptions(uses, trial);
}

/// The value of the last use of `name`, or its presence if it takes none.
std::optional<std::string> lastValue(const OptionUses &uses, StringRef name) {
  for (const OptionUse &use : llvm::reverse(uses))
    if (use.option->name == name)
      return use.values.empty() ? "" : use.values.front();
  return std::nullopt;
}

SettingsFlags toolFlags(const Script &script, const OptionUses &uses) {
  SettingsFlags flags{.llvmBin = lastValue(uses, "--llvm-bin").value_or("")};
  auto replace = [&](const std::string &tool, StringRef option) {
    if (std::string binary = lastValue(uses, option).value_or("");
        !binary.empty())
      flags.binaries[tool] = binary;
  };
  replace("clang", "--clang");
  replace("opt", "--opt");
  for (StringRef option : {"--tool-binary", "--llc-binary", "--llvm-mc-binary",
                           "--llvm-mca-binary"}) {
    replace(script.tool.str(), option);
    if (std::optional<std::string> tool = lastValue(uses, "--tool"))
      replace(*tool, option);
  }
  return flags;
}

int printScriptHelp(const Script &script) {
  llvm::outs() << "usage: " << script.fileName << " [OPTIONS] TEST...\n\n"
               << "This is recheck, taking the script's options:\n";
  for (const Option *option : optionsOf(script))
    llvm::outs() << "  " << option->name << '\n';
  llvm::outs() << "\n'recheck --help' explains them.\n";
  return 0;
}

} // namespace

int runAsScript(StringRef name, Arguments arguments) {
  const Script &script = *findScript(name);
  if (llvm::is_contained(arguments, "--help") ||
      llvm::is_contained(arguments, "-h"))
    return printScriptHelp(script);
  UpdateOptions options{.kind = script.kind};
  std::vector<std::string> paths;
  const OptionUses &uses = options.checkOptions;
  if (Error error =
          parseScriptArguments(script, arguments, options.checkOptions, paths))
    return reportFailure(std::move(error));
  options.dropIn = {.forceUpdate =
                        lastValue(uses, "--force-update").has_value()};
  options.updateOnly = lastValue(uses, "--update-only").has_value();
  return updateTests(
      {.paths = paths, .verbose = lastValue(uses, "--verbose").has_value()},
      options, toolFlags(script, uses));
}

int runAsAnyScript(Arguments arguments) {
  CLI::App app("Updates the tests that have a header.",
               "update_any_test_checks.py");
  BatchOptions batch;
  SettingsFlags flags;
  app.add_option("tests", batch.paths, "Tests and @list files")->required();
  app.add_option("-j,--jobs", batch.jobs, "Jobs (default: one for each core)");
  app.add_option("--path", flags.llvmBin,
                 "Look for tools in these folders first");
  app.add_option("--utc-dir", "Ignored: every updater is built in");
  if (std::optional<int> status = parseArguments(app, arguments))
    return *status;
  return updateTests(batch, {.updateOnly = true}, std::move(flags));
}

} // namespace recheck
