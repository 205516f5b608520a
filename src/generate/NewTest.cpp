#include "recheck/generate/NewTest.h"

#include "Append.h"
#include "Reduce.h"
#include "RequestChecks.h"
#include "Source.h"
#include "TemplateLibrary.h"
#include "recheck/engine/Gate.h"
#include "recheck/lit/Directives.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include "llvm/Support/Path.h"

namespace recheck::generate {
namespace {

/// Keeps lit from taking a string in the input for a directive.
Expected<std::string> guardAgainstDirectives(StringRef input,
                                             StringRef comment) {
  std::string guard;
  for (StringRef line : splitLines(input)) {
    // Append ` _`, so that a line that ends in a backslash is not read as a
    // directive that continues on the next line.
    auto found = lit::parseDirectives((line + " _").str());
    if (!found)
      return found.takeError();
    for (const lit::Directive &directive : *found) {
      if (!directive.plainComment)
        guard = (comment + " END.\n").str();
      else if (directive.keyword == lit::Directive::Keyword::Run)
        return makeError(ErrorCode::BadOption, commandLine,
                         "the input has a RUN line of its own: {}", line)
            .withHint("RUN lines come from --target, --passes and --run-pass");
    }
  }
  return guard;
}

/// Carries out `recheck new`: makes the RUN lines, the input and the checks,
/// and saves the test. Each step needs the steps before it.
class NewTestWriter {
public:
  NewTestWriter(const NewTestRequest &request,
                const engine::TestEnvironment &env,
                CompilersForNewTest compilers)
      : request(request), env(env), compilers(std::move(compilers)) {}

  Expected<WrittenTest> write() {
    if (Error error = makeRecipe())
      return error;
    if (Error error = expandTemplate())
      return error;
    if (!recipe.testsOpt() && !recipe.testsMir())
      recipe.machinePass = source.machinePass;
    if (Error error = checkLanguages(request, recipe, source))
      return error;
    if (Error error = tryRecipe())
      return error;
    Expected<std::string> input = makeInput();
    if (!input)
      return input.takeError();
    Expected<std::string> text = withRunLines(*input);
    if (!text)
      return text.takeError();
    if (symptom && symptom->crashesToday())
      return withNotes(saveAsFailing(*input));
    return withNotes(addChecksAndSave(*text));
  }

  Expected<WrittenTest> extend() {
    engine::TestVersion test{request.output};
    auto inTest = [&](Error error) {
      return locate(std::move(error), wholeFile, test.path);
    };
    if (Error error = readFile(test.path).moveInto(test.text))
      return inTest(std::move(error));
    if (Error error = recipeOf(test, env).moveInto(recipe))
      return inTest(std::move(error));
    if (Error error = expandTemplate())
      return error;
    if (Error error = checkLanguages(request, recipe, source))
      return error;
    if (Error error = chooseSelector())
      return error;
    Expected<std::string> input = makeInput();
    if (!input)
      return input.takeError();
    Expected<WrittenTest> written =
        append(prose() + *input, test, recipe, request.update, env);
    if (written)
      return withNotes(std::move(written));
    return blame(joinErrors(
        inTest(written.takeError()),
        makeError(ErrorCode::BadInput, commandLine, "nothing was appended")));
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
    return locate(expand(source, !recipe.testsOpt()).moveInto(instances),
                  wholeFile, templatePath);
  }

  Error makeRecipe() {
    for (StringRef target : request.targets)
      if (Error error =
              TargetSpec::parse(target).moveInto(recipe.targets.emplace_back()))
        return error;
    recipe.pipelines = request.pipelines;
    if (recipe.pipelines.empty() && !request.beforePass.empty())
      recipe.pipelines = {StringRef(request.beforePass).split(':').first.str()};
    recipe.machinePass = request.machinePass;
    for (StringRef variant : request.variants)
      if (Error error = ExtraRunLineOptions::parse(variant).moveInto(
              recipe.variants.emplace_back()))
        return error;
    if (!env.catalog.isFrontendSource(request.output))
      return Error::success();
    recipe.sourceExtension = llvm::sys::path::extension(request.output);
    recipe.clangOptions = request.clangOptions;
    return Error::success();
  }

  Error chooseSelector() {
    return recipe.testsMir()
               ? compilers.needsGlobalIsel(recipe).moveInto(recipe.globalIsel)
               : Error::success();
  }

  Error tryRecipe() {
    if (Error error = chooseSelector())
      return error;
    if (Error error =
            recipe.runLines(request.update.neighbours->of(request.output, env))
                .moveInto(runLines))
      return error;
    return compilers.checkOptions(recipe);
  }

  Expected<std::string> makeInput() {
    if (!instances.empty()) {
      Expected<std::string> text = inputOf(instances);
      return text ? std::move(text) : blame(text.takeError());
    }
    Expected<PreparedInput> input = inputFromFile(
        {request, recipe, compilers,
         env.counterpart != nullptr ? &*env.counterpart->settings.toolchain
                                    : nullptr});
    if (!input)
      return locate(input.takeError(), wholeFile, request.sourcePath);
    notes = std::move(input->notes);
    symptom = std::move(input->symptom);
    return std::move(input->text);
  }

  Expected<WrittenTest> withNotes(Expected<WrittenTest> written) const {
    if (written)
      written->notes.insert(written->notes.begin(), notes.begin(), notes.end());
    return written;
  }

  /// Saves the test as XFAIL without verifying it, since there is no output to
  /// make checks from. The reduction has shown that the RUN line crashes.
  Expected<WrittenTest> saveAsFailing(StringRef input) const {
    if (Error error = checkDestination(request))
      return error;
    if (Error error = writeFile(request.output,
                                expectCrash(*symptom, runLines, input, recipe)))
      return locate(std::move(error), wholeFile, request.output);
    return WrittenTest{
        .runLineCount = recipe.calls().size(),
        .notes = {makeNote(wholeFile, "the test is marked XFAIL, since today's "
                                      "compiler crashes on it")
                      .withHint("after the fix, delete the XFAIL line and its "
                                "comment, and run: recheck --adopt {}",
                                quoteForShell(request.output))}};
  }

  Expected<std::string> inputOf(ArrayRef<TemplateInstance> some) const {
    std::string text = StringRef(source.prelude).trim('\n').str();
    if (!text.empty())
      text += "\n";
    for (const TemplateInstance &instance : some)
      text += (text.empty() ? "" : "\n") + instance.text;
    if (recipe.testsMir() && !source.isMir)
      return lowerToMir(text, recipe, compilers);
    return text;
  }

  /// The template's description as comment lines, followed by a blank line.
  std::string prose() const {
    std::string text;
    for (StringRef line : splitLines(source.description))
      text += (recipe.comment() + " " + line + "\n").str();
    return text.empty() ? text : text + "\n";
  }

  Expected<std::string> withRunLines(const std::string &input) const {
    Expected<std::string> guard =
        guardAgainstDirectives(input, recipe.comment());
    if (!guard)
      return guard.takeError();
    // If the template's description holds a lit keyword such as `RUN:`, put
    // `END.` above it, so that lit ignores it.
    if (auto found = llvm::expectedToOptional(lit::parseDirectives(prose()));
        !found || !found->empty())
      *guard = (recipe.comment() + " END.\n").str();
    return runLines + *guard + "\n" + prose() + input;
  }

  Expected<WrittenTest> addChecksAndSave(const std::string &text) const {
    edits::UpdateOptions options = request.update;
    options.mergePrefixes = recipe.calls().size() > 1;
    Diagnostics objections;
    engine::EditTask task{
        .edit =
            [&](const engine::TestVersion &test,
                const engine::TestEnvironment &) {
              return update(test, options, env);
            },
        // Check the destination again just before saving, since someone may
        // have created the file while the compilers ran.
        .lastCheck =
            [&](const engine::Proposal &) {
              objections = toDiagnostics(checkDestination(request));
              return toError(objections);
            }};
    engine::EditOutcome outcome;
    if (Error error =
            drive({request.output, text, engine::TestBeforeEdit::Storage::New},
                  /*named=*/true, task, env, outcome)) {
      Diagnostics failure = toDiagnostics(std::move(error));
      if (!objections.empty() || failure.front().code == ErrorCode::System)
        return locate(toError(failure), wholeFile, request.output);
      if (failure.front().code == ErrorCode::ToolCrashed && instances.empty() &&
          !recipe.testsClang() && !recipe.testsMir())
        failure.push_back(
            makeError(ErrorCode::ToolCrashed, commandLine,
                      "no test was written")
                .withHint("with --reduce, recheck shrinks the input and writes "
                          "a test of the crash"));
      else
        failure.push_back(
            makeError(ErrorCode::BadInput, commandLine, "no test was written"));
      // Drop the line numbers, which refer to a file that was never written.
      for (Diagnostic &diagnostic : llvm::MutableArrayRef(failure).drop_back())
        diagnostic.place = wholeFile;
      return withReproducer(blame(toError(failure)), {request.output, text});
    }
    return describeWritten(outcome, env);
  }

  /// Why the compilers reject the template's functions in `some`, if they do.
  std::optional<Diagnostic> rejectionOf(ArrayRef<TemplateInstance> some) const {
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

  /// Bisects the template's combinations for the first that a compiler rejects,
  /// and reports that in place of `failure`. Gives `failure` if there is none.
  Error blame(Error failure) const {
    ArrayRef<TemplateInstance> suspects = instances;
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
    return makeError(ErrorCode::BadInput, source.body.line,
                     "the combination {} is rejected: {}",
                     suspects.front().combination, rejection->message)
        .withHint("{}{}--set, or 'exclude' in the template, leaves it out",
                  rejection->hint, rejection->hint.empty() ? "" : "\n  ")
        .inFile(templatePath);
  }

  const NewTestRequest &request;
  const engine::TestEnvironment &env;
  CompilersForNewTest compilers;

  /// The template's path, contents and expansion. All three stay empty for a
  /// test from a file.
  std::string templatePath;
  TestTemplate source;
  std::vector<TemplateInstance> instances;

  RunLineRecipe recipe;
  std::string runLines;
  Diagnostics notes;
  std::optional<ReductionSymptom> symptom;
};

} // namespace

Expected<WrittenTest> writeNewTest(const NewTestRequest &request,
                                   const engine::TestEnvironment &env) {
  if (Error error =
          request.appends ? Error::success() : checkDestination(request))
    return error;
  Expected<CompilersForNewTest> compilers = CompilersForNewTest::create(
      *env.settings.toolchain, env.executor, env.timeout);
  if (!compilers)
    return compilers.takeError();
  NewTestWriter writer(request, env, std::move(*compilers));
  return request.appends ? writer.extend() : writer.write();
}

} // namespace recheck::generate
