#include "recheck/generate/NewTest.h"

#include "recheck/generate/Source.h"
#include "recheck/generate/TemplateLibrary.h"
#include "recheck/lit/Directives.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace recheck {
namespace {

Error checkDestination(const NewTestRequest &request) {
  StringRef path = request.output;
  StringRef folder = llvm::sys::path::parent_path(path);
  if (!folder.empty() && !fs::is_directory(folder))
    return makeError(Code::BadOption, commandLine, "there is no folder '{}'",
                     folder);
  fs::file_status status;
  if (fs::status(path, status, /*follow=*/false))
    return Error::success();
  if (!fs::is_regular_file(status))
    return makeError(Code::BadOption, commandLine,
                     "'{}' exists, and is not a regular file", path);
  if (!request.overwrite)
    return makeError(Code::BadOption, commandLine, "'{}' exists", path)
        .withHint("--force overwrites it");
  return Error::success();
}

/// Keeps lit from taking a string in the input for a directive.
Expected<std::string> guardAgainstDirectives(StringRef input,
                                             StringRef comment) {
  std::string guard;
  for (StringRef line : splitLines(input)) {
    // The blank stops a final backslash from asking for a continuation.
    auto found = lit::parseDirectives((line + " _").str());
    if (!found)
      return found.takeError();
    for (const lit::Directive &directive : *found) {
      if (!directive.plainComment)
        guard = (comment + " END.\n").str();
      else if (directive.keyword == lit::Directive::Keyword::Run)
        return makeError(Code::BadOption, commandLine,
                         "the input has a RUN line of its own: {}", line)
            .withHint("RUN lines come from --target, --passes and --run-pass");
    }
  }
  return guard;
}

/// Each step needs those before it.
class TestWriter {
public:
  TestWriter(const NewTestRequest &request, const Settings &settings,
             WorkerPool &pool, Compilers compilers)
      : request(request), settings(settings), pool(pool),
        compilers(std::move(compilers)) {}

  Expected<TestResult> run() {
    for (Error (TestWriter::*step)() :
         {&TestWriter::expandTemplate, &TestWriter::makeRecipe,
          &TestWriter::tryRecipe, &TestWriter::makeInput,
          &TestWriter::addChecks})
      if (Error error = (this->*step)())
        return error;
    // Someone may have made the file while the compilers ran.
    if (Error error = checkDestination(request))
      return error;
    if (Error error = writeFile(request.output, result.newText))
      return locate(std::move(error), wholeFile, request.output);
    return std::move(result);
  }

private:
  Error expandTemplate() {
    if (request.templateName.empty())
      return Error::success();
    if (Error error = findTemplate(request.templateName).moveInto(templatePath))
      return error;
    if (Error error = loadTemplate(templatePath).moveInto(source))
      return error;
    for (StringRef setting : request.axisSettings)
      if (Error error = overrideAxis(source, setting))
        return error;
    return locate(expand(source, request.pipelines.empty()).moveInto(instances),
                  wholeFile, templatePath);
  }

  Error makeRecipe() {
    for (StringRef target : request.targets)
      if (Error error =
              TargetSpec::parse(target).moveInto(recipe.targets.emplace_back()))
        return error;
    recipe.pipelines = request.pipelines;
    recipe.machinePass = request.machinePass;
    if (!recipe.testsOpt() && !recipe.testsMir())
      recipe.machinePass = source.machinePass;

    bool startsAsMir = source.isMir;
    if (instances.empty()) {
      Expected<Language> language = languageOf(request.sourcePath);
      if (!language)
        return language.takeError();
      startsAsMir = *language == Language::MIR;
    }
    if (startsAsMir && !recipe.testsMir())
      return makeError(Code::BadOption, commandLine,
                       "MIR can only go into the test of a machine pass")
          .withHint("give --target TRIPLE and --run-pass PASS");
    if (recipe.targets.empty() && !recipe.testsOpt())
      return makeError(Code::BadOption, commandLine,
                       "the test needs something to run")
          .withHint("{}", recipe.testsMir()
                              ? "give --target TRIPLE"
                              : "give --target TRIPLE or --passes PIPELINE");
    if (!StringRef(request.output).ends_with(recipe.extension()))
      return makeError(Code::BadOption, commandLine,
                       "the name of this test must end in {}",
                       recipe.extension());
    return Error::success();
  }

  Error tryRecipe() {
    if (recipe.testsMir())
      if (Error error =
              compilers.needsGlobalIsel(recipe).moveInto(recipe.globalIsel))
        return error;
    if (Error error = recipe.runLines().moveInto(runLines))
      return error;
    return compilers.checkOptions(recipe);
  }

  Error makeInput() {
    if (instances.empty())
      return locate(inputFromFile(request.sourcePath, request.clangOptions,
                                  recipe, compilers)
                        .moveInto(input),
                    wholeFile, request.sourcePath);
    Expected<std::string> text = inputOf(instances);
    if (!text)
      return blame(text.takeError());
    input = std::move(*text);
    return Error::success();
  }

  Expected<std::string> inputOf(ArrayRef<Instance> some) const {
    std::string text = StringRef(source.prelude).trim('\n').str();
    if (!text.empty())
      text += "\n";
    for (const Instance &instance : some)
      text += (text.empty() ? "" : "\n") + instance.text;
    if (recipe.testsMir() && !source.isMir)
      return lowerToMir(text, recipe, compilers);
    return text;
  }

  Error addChecks() {
    Expected<std::string> guard =
        guardAgainstDirectives(input, recipe.comment());
    if (!guard)
      return guard.takeError();
    std::string text = runLines + *guard + "\n";
    for (StringRef line : splitLines(source.description))
      text += (recipe.comment() + " " + line + "\n").str();
    text += (source.description.empty() ? "" : "\n") + input;

    UpdateOptions options = request.update;
    options.mergePrefixes = recipe.calls().size() > 1;
    result = regenerate({request.output, true, text}, options, settings, pool);
    if (result.status == TestResult::Status::Changed && !result.hasErrors())
      return Error::success();

    Error failure =
        makeError(Code::BadOption, commandLine, "no test was written");
    for (Diagnostic diagnostic : llvm::reverse(result.diagnostics)) {
      // Its line is in a file that the user will not see.
      diagnostic.place = wholeFile;
      failure = joinErrors(diagnostic, std::move(failure));
    }
    return blame(std::move(failure));
  }

  /// Why the compilers reject these functions, if they do.
  std::optional<Diagnostic> rejectionOf(ArrayRef<Instance> some) const {
    Expected<std::string> text = inputOf(some);
    if (!text)
      return toDiagnostics(text.takeError()).front();
    for (const ToolCall &call : recipe.calls())
      if (Error error = compilers.run(call, *text).takeError()) {
        Diagnostic rejection = toDiagnostics(std::move(error)).front();
        rejection.message += " for";
        for (StringRef option : llvm::drop_begin(call))
          rejection.message += " " + quoteForShell(option);
        return rejection;
      }
    return std::nullopt;
  }

  /// Names the first combination that a compiler rejects, if that is the cause
  /// of `failure`.
  Error blame(Error failure) const {
    ArrayRef<Instance> suspects = instances;
    while (suspects.size() > 1) {
      size_t half = suspects.size() / 2;
      suspects = rejectionOf(suspects.take_front(half))
                     ? suspects.take_front(half)
                     : suspects.drop_front(half);
    }
    std::optional<Diagnostic> rejection =
        suspects.empty() ? std::nullopt : rejectionOf(suspects);
    if (!rejection)
      return failure;
    llvm::consumeError(std::move(failure));
    return makeError(Code::BadInput, source.body.line,
                     "the combination {} is rejected: {}",
                     suspects.front().combination, rejection->message)
        .withHint("{}{}--set, or 'exclude' in the template, leaves it out",
                  rejection->hint, rejection->hint.empty() ? "" : "\n  ")
        .inFile(templatePath);
  }

  const NewTestRequest &request;
  const Settings &settings;
  WorkerPool &pool;
  Compilers compilers;

  /// These three stay empty for a test from a file.
  std::string templatePath;
  Template source;
  std::vector<Instance> instances;

  Recipe recipe;
  std::string runLines;
  std::string input;
  TestResult result;
};

} // namespace

Expected<TestResult> writeNewTest(const NewTestRequest &request,
                                  const Settings &settings, WorkerPool &pool) {
  if (Error error = checkDestination(request))
    return error;
  Expected<Compilers> compilers = Compilers::create(
      *settings.toolchain, *settings.executor, request.update.timeout);
  if (!compilers)
    return compilers.takeError();
  return TestWriter(request, settings, pool, std::move(*compilers)).run();
}

} // namespace recheck
