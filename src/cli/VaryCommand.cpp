#include "Parser.h"
#include "SingleTest.h"
#include "recheck/generate/Vary.h"
#include "recheck/report/UnifiedDiff.h"
#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"

#include <CLI/CLI.hpp>

namespace recheck::cli {
namespace {

void addVaryOptions(CLI::App &app, generate::VaryRequest &request) {
  app.add_option("TEST", request.path, "The test that has the function")
      ->check(CLI::ExistingFile.description(""))
      ->required();
  app.add_option("--function", request.function, "The function to vary")
      ->type_name("NAME")
      ->required();
  std::vector<std::string> names(generate::variantKindNames.begin(),
                                 generate::variantKindNames.end());
  app.add_option_function<std::vector<std::string>>(
         "--kinds",
         [&request, names](const std::vector<std::string> &chosen) {
           for (const std::string &name : chosen)
             request.kinds.push_back(static_cast<generate::VariantKind>(
                 llvm::find(names, name) - names.begin()));
         },
         "Only these kinds of variant: " + llvm::join(names, ", "))
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(names).description(""))
      ->type_name("KIND,...");
  app.add_option("--max-variants", request.maxVariants,
                 fmt::format("Make at most this many variants (default: {})",
                             request.maxVariants))
      ->check(CLI::Range(1, 1000).description(""))
      ->type_name("N");
  app.add_flag_callback(
      "--diff", [&request] { request.saves = false; },
      "Write nothing; print the changes");
  app.add_flag("--split-prefixes", request.update.splitPrefixes,
               "Add a narrower prefix to RUN lines that disagree on a variant");
}

/// Prints the table of variants and the notes. Under `--diff`, the patch takes
/// the table's place on the standard output.
void printVaryResult(const generate::VaryRequest &request,
                     const generate::VaryResult &result,
                     report::Console &console) {
  std::string table =
      formatVariantTable(StringRef(request.function).ltrim('@'), result);
  const std::optional<generate::WrittenTest> &written = result.written;
  if (request.saves)
    console.data() << table;
  else if (written)
    console.data() << report::unifiedDiff(report::pathInPatch(request.path),
                                          written->oldText, written->newText,
                                          console.colorsData());
  console.data().flush();
  if (!request.saves)
    console.say(table);

  Diagnostics notes = result.notes;
  if (written)
    llvm::append_range(notes, written->notes);
  for (const Diagnostic &note : notes)
    console.say(formatDiagnostic(note, request.path, console.colorsMessages()));
  console.say(
      written
          ? fmt::format("{} {} to {}, with checks from {}\n",
                        request.saves ? "added" : "would add",
                        countOf(written->newFunctions, "function"),
                        printable(request.path), listSome(written->compilers))
          : fmt::format("nothing to add to {}\n", printable(request.path)));
}

} // namespace

int runVaryCommand(Arguments arguments) {
  CLI::App app("Adds variants of an IR function to a test: commuted, "
               "multi-use, vector, flag, type and negative ones.",
               "recheck vary");
  generate::VaryRequest request;
  config::CommandLineSettings flags;
  report::ColorChoice color = report::ColorChoice::Auto;
  addVaryOptions(app, request);
  app.add_flag("--precommit", request.precommits, "Write the baseline's checks")
      ->needs(addBaselineOption(app, flags));
  addColorFlag(app, color);
  addTimeoutFlag(app, flags.timeout);
  addSettingsFlags(app, flags);
  if (std::optional<int> status = parseArguments(app, arguments))
    return *status;

  generate::VaryResult result;
  if (Error error = withEnvironmentOf(
          request.path, flags, [&](const engine::TestEnvironment &env) {
            return varyFunction(request, env).moveInto(result);
          }))
    return reportFailure(std::move(error));
  report::Console console(color);
  printVaryResult(request, result, console);
  if (Error error = console.flushData())
    return reportFailure(std::move(error));
  return !request.saves && result.written ? 1 : 0;
}

} // namespace recheck::cli
