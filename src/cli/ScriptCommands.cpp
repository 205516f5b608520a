// The command lines of LLVM's update scripts, for when recheck is started
// through a link such as `update_test_checks.py`. Like the scripts, these
// commands do not consult lit.

#include "BatchCommand.h"
#include "Parser.h"
#include "recheck/kinds/Kinds.h"
#include "recheck/support/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"

#include <CLI/CLI.hpp>

namespace recheck::cli {

namespace {

Error parseScriptArguments(const kinds::TestKind &testKind, Arguments arguments,
                           testfile::HeaderOptionUses &uses,
                           std::vector<std::string> &paths) {
  std::vector<const testfile::HeaderOptionSpec *> known =
      testKind.acceptedOptions();
  std::vector<std::string> words;
  for (const std::string &word : arguments)
    words.push_back(testfile::expandAbbreviation(word, known));
  for (Arguments rest = words; !rest.empty();) {
    if (rest.front() == "--") {
      llvm::append_range(paths, rest.drop_front());
      break;
    }
    Expected<std::optional<testfile::HeaderOptionUse>> use =
        testfile::consumeOption(rest, known, looksLikeTest);
    if (!use)
      return use.takeError();
    if (*use)
      uses.push_back(std::move(**use));
    else if (rest.front().starts_with("-"))
      return makeError(ErrorCode::BadOption, commandLine,
                       "{} has no option '{}'", testKind.script, rest.front());
    else
      paths.push_back(rest.consume_front());
  }
  if (paths.empty())
    return makeError(ErrorCode::BadOption, commandLine, "no tests were given");
  testfile::CheckOptions trial;
  return applyOptions(uses, trial);
}

/// The value of the last use of the option `name`: "" for an option that takes
/// no value, and nothing if the option was not used.
std::optional<std::string> lastValue(const testfile::HeaderOptionUses &uses,
                                     StringRef name) {
  for (const testfile::HeaderOptionUse &use : llvm::reverse(uses))
    if (use.option->name == name)
      return use.values.empty() ? "" : use.values.front();
  return std::nullopt;
}

config::CommandLineSettings toolFlags(const kinds::TestKind &testKind,
                                      const testfile::HeaderOptionUses &uses) {
  config::CommandLineSettings flags{
      .llvmBin = lastValue(uses, "--llvm-bin").value_or(""),
      .loadsSuites = false};
  auto replace = [&](const std::string &tool, StringRef option) {
    if (std::string binary = lastValue(uses, option).value_or("");
        !binary.empty())
      flags.binaries[tool] = binary;
  };
  replace("clang", "--clang");
  replace("opt", "--opt");
  for (StringRef option : {"--tool-binary", "--llc-binary", "--llvm-mc-binary",
                           "--llvm-mca-binary"}) {
    replace(testKind.tool.str(), option);
    if (std::optional<std::string> tool = lastValue(uses, "--tool"))
      replace(*tool, option);
  }
  return flags;
}

int printScriptHelp(const kinds::TestKind &testKind) {
  llvm::outs() << fmt::format("usage: {} [OPTIONS] TEST...\n\nThis is recheck, "
                              "taking the script's options:\n",
                              testKind.script);
  for (const testfile::HeaderOptionSpec *option : testKind.acceptedOptions())
    llvm::outs() << fmt::format("  {}\n", option->name);
  llvm::outs() << "\n'recheck --help' explains them.\n";
  return 0;
}

} // namespace

int runAsScript(StringRef name, Arguments arguments) {
  const kinds::TestKind &testKind = *kinds::allKinds().findScript(name);
  if (llvm::is_contained(arguments, "--help") ||
      llvm::is_contained(arguments, "-h"))
    return printScriptHelp(testKind);
  edits::UpdateOptions options{.request = {.testKind = &testKind}};
  testfile::HeaderOptionUses &uses = options.request.checkOptions;
  BatchCommand command;
  if (Error error =
          parseScriptArguments(testKind, arguments, uses, command.query.paths))
    return reportFailure(std::move(error));
  options.request.forceUpdate = lastValue(uses, "--force-update").has_value();
  options.request.updateOnly = lastValue(uses, "--update-only").has_value();
  command.schedule = {.logsCommands = lastValue(uses, "--verbose").has_value()};
  command.settings = toolFlags(testKind, uses);
  return runUpdateBatch(std::move(command), options, /*asScript=*/true);
}

int runAsAnyScript(Arguments arguments) {
  CLI::App app("Updates the tests that have a header.",
               "update_any_test_checks.py");
  BatchCommand command{.settings = {.loadsSuites = false}};
  app.add_option("tests", command.query.paths, "Tests and @list files")
      ->required();
  app.add_option("-j,--jobs", command.schedule.jobs,
                 "Jobs (default: one for each core)");
  app.add_option("--path", command.settings.llvmBin,
                 "Look for tools in these folders first");
  app.add_option("--utc-dir", "Ignored: every updater is built in");
  if (std::optional<int> status = parseArguments(app, arguments))
    return *status;
  return runUpdateBatch(std::move(command), {.request = {.updateOnly = true}});
}

} // namespace recheck::cli
