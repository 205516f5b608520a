#include "Parser.h"
#include "SingleTest.h"
#include "recheck/generate/NewTest.h"
#include "recheck/report/Progress.h"
#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include <CLI/CLI.hpp>

namespace recheck::cli {
namespace {

void addRequestOptions(CLI::App &app, generate::NewTestRequest &request) {
  // Adds a repeatable option that takes one value at each use. A plain vector
  // option of CLI11 would split a value that looks like `[a,b]`.
  auto addList = [&](const char *name, std::vector<std::string> &values,
                     const char *help) {
    return app
        .add_option_function<std::string>(
            name,
            [&values](const std::string &value) { values.push_back(value); },
            help)
        ->trigger_on_parse();
  };
  app.add_option("-o,--output", request.output, "The test to write")
      ->type_name("TEST");
  app.add_flag("--force", request.overwrite, "Overwrite the test if it exists");
  CLI::Option *from = app.add_option("--from", request.sourcePath,
                                     "Start from IR, MIR, C or C++")
                          ->check(CLI::ExistingFile.description(""))
                          ->type_name("FILE");
  app.add_option_function<std::string>(
         "--cflags",
         [&](const std::string &text) {
           if (Error error = splitWords(text).moveInto(request.clangOptions))
             throw CLI::ValidationError("--cflags", toString(std::move(error)));
         },
         "More options for clang, as in '-O2 -I.'")
      ->needs(from)
      ->type_name("FLAGS");
  CLI::Option *fromTemplate =
      app.add_option("--template", request.templateName,
                     "Start from a template: a name or a path")
          ->excludes(from)
          ->type_name("NAME");
  addList("--set", request.axisSettings, "Replace the values of an axis")
      ->needs(fromTemplate)
      ->type_name("AXIS=A,B");
  addList("--target", request.targets,
          "Add a RUN line for TRIPLE[:CPU][:+FEATURE,...]")
      ->type_name("TARGET");
  CLI::Option *passes =
      addList("--passes", request.pipelines, "Add a RUN line for opt")
          ->type_name("PIPELINE");
  app.add_option("--run-pass", request.machinePass,
                 "Test this machine pass, on MIR")
      ->excludes(passes)
      ->type_name("PASS");
  addList("--variant", request.variants,
          "Try each target with these options, under this prefix")
      ->type_name("NAME=FLAGS");
  addMaxPrefixesOption(app, request.update.maxPrefixes);
  CLI::Option *append =
      app.add_flag("--append", request.appends,
                   "Add the functions to the test, under its RUN lines")
          ->excludes("--force", "--target", "--passes", "--run-pass",
                     "--variant", "--max-prefixes");
  app.add_flag("--split-prefixes", request.update.splitPrefixes,
               "Add a narrower prefix to the RUN lines that disagree on them")
      ->needs(append);
  app.add_option("--function", request.function,
                 "Take only this function, and what it needs")
      ->needs(from)
      ->type_name("NAME");
  app.add_option("--before-pass", request.beforePass,
                 "Take the IR just before this pass in clang's pipeline")
      ->needs(from)
      ->excludes("--run-pass")
      ->type_name("PASS[:N]");
  app.add_flag(
         "--reduce", request.reduces,
         "Shrink the input, and keep a crash or a difference from the baseline")
      ->needs(from)
      ->excludes("--run-pass", "--append");
}

int listTemplates() {
  Expected<std::string> list = generate::describeShippedTemplates();
  if (!list)
    return reportFailure(list.takeError());
  llvm::outs() << *list;
  return 0;
}

} // namespace

int runNewCommand(Arguments arguments) {
  CLI::App app("Writes a new test: RUN lines, functions and checks.",
               "recheck new");
  generate::NewTestRequest request;
  config::CommandLineSettings flags;
  bool list = false;
  addRequestOptions(app, request);
  app.add_flag("--list", list, "List the templates that come with recheck");
  addBaselineOption(app, flags)->needs("--reduce");
  addTimeoutFlag(app, flags.timeout);
  addSettingsFlags(app, flags);
  if (std::optional<int> status =
          parseArguments(app, arguments, &request.update.request.checkOptions))
    return *status;
  if (list)
    return listTemplates();
  if (request.output.empty() ||
      (request.sourcePath.empty() && request.templateName.empty()))
    return reportFailure(
        makeError(ErrorCode::BadOption, commandLine,
                  "give -o TEST, and --from FILE or --template NAME")
            .withHint("see 'recheck new --help'"));

  report::Console console(report::ColorChoice::Auto);
  request.showProgress = [&](double share, StringRef status) {
    if (unsigned width = console.statusWidth())
      console.setStatus(report::formatBar(share, status, width));
    else if (share == 0)
      console.say(status.str() + "\n");
  };
  std::optional<generate::WrittenTest> result;
  Error error = withEnvironmentOf(
      request.output, flags, [&](const engine::TestEnvironment &env) {
        return writeNewTest(request, env).moveInto(result);
      });
  console.setStatus("");
  if (error)
    return reportFailure(std::move(error));
  for (const Diagnostic &diagnostic : result->notes)
    llvm::errs() << formatDiagnostic(diagnostic, request.output);
  llvm::errs() << fmt::format(
      "{} {}: {}{}\n",
      request.appends ? fmt::format("added {} to",
                                    countOf(result->newFunctions, "function"))
                      : "wrote",
      printable(request.output), countOf(result->runLineCount, "RUN line"),
      result->compilers.empty()
          ? ""
          : ", checks from " + listSome(result->compilers));
  return 0;
}

} // namespace recheck::cli
