#include "IrInput.h"

#include "CleanIr.h"
#include "Extract.h"
#include "Frontend.h"
#include "Reduce.h"
#include "recheck/support/Text.h"

#include "llvm/TargetParser/Triple.h"

namespace recheck::generate {
namespace {

bool asksForOptimization(ArrayRef<std::string> clangOptions) {
  auto level = llvm::find_if(llvm::reverse(clangOptions), [](StringRef option) {
    return option.starts_with("-O");
  });
  return level != clangOptions.rend() && *level != "-O0";
}

/// Loads the IR of a new test, extracts or reduces it if asked to, and cleans
/// it. Each step works on `module`, and needs the steps before it.
class IrPreparer {
public:
  IrPreparer(const InputPreparationRequest &input, InputKind language)
      : request(input.request), recipe(input.recipe),
        compilers(input.compilers), baseline(input.baseline),
        isC(language == InputKind::C) {}

  Expected<PreparedInput> run() && {
    if (Error error = load())
      return error;
    if (Error error = narrow())
      return error;
    std::string raw = module;
    Error failure = nameValues();
    if (!result.symptom) {
      if (failure)
        return failure;
      result.text = cleaned();
      return std::move(result);
    }
    llvm::consumeError(std::move(failure));
    if (Error error = keepSymptom(raw))
      return error;
    return std::move(result);
  }

private:
  Error runOpt(ToolCall options) {
    options.insert(options.begin(), {"opt", "-S"});
    return compilers
        .run(recipe.withFirstTarget(options), module, request.sourcePath)
        .moveInto(module);
  }

  Error load() {
    if (isC)
      return loadC();
    bool isBitcode = request.sourcePath.ends_with(".bc");
    if (Error error = (isBitcode ? readFile(request.sourcePath)
                                 : readText(request.sourcePath))
                          .moveInto(module))
      return error;
    if (!isBitcode)
      ownText = withoutTestLines(module, ";");
    if (!request.beforePass.empty())
      return optimizeUpTo(request.beforePass, module, request, recipe,
                          compilers)
          .moveInto(module);
    return isNarrowed() ? runOpt({}) : Error::success();
  }

  Error loadC() {
    if (Error error = compileC(request, recipe, compilers).moveInto(module))
      return error;
    if (!request.beforePass.empty())
      return optimizeUpTo(request.beforePass, module, request, recipe,
                          compilers)
          .moveInto(module);
    if (!recipe.testsOpt())
      return Error::success();
    if (asksForOptimization(request.clangOptions) && optimizeUpToTestedPass())
      return Error::success();
    needsPromotion = llvm::none_of(recipe.pipelines, [](StringRef pipeline) {
      return containsAny(pipeline, {"sroa", "mem2reg"});
    });
    return isNarrowed() && std::exchange(needsPromotion, false)
               ? runOpt({"-passes=sroa"})
               : Error::success();
  }

  /// Runs clang's pipeline up to the tested pass, since a user who gives `-O2`
  /// wants the pass to see what it would see in clang. False if that fails.
  bool optimizeUpToTestedPass() {
    StringRef pipeline = recipe.pipelines.front();
    StringRef pass = pipeline.split(')').first.split(',').first;
    pass = pass.substr(pass.rfind('(') + 1).split('<').first;
    auto optimized = llvm::expectedToOptional(
        optimizeUpTo(pass, module, request, recipe, compilers));
    result.notes.push_back(
        optimized
            ? makeNote(
                  wholeFile,
                  "the input is the IR just before '{}' in clang's pipeline",
                  pass)
            : makeWarning(wholeFile,
                          "the input is not optimized, since clang's pipeline "
                          "does not run '{}'",
                          pass)
                  .withHint("--before-pass says where to stop that pipeline"));
    module = optimized.value_or(module);
    return optimized.has_value();
  }

  bool isNarrowed() const {
    return !request.function.empty() || !request.beforePass.empty() ||
           request.reduces;
  }

  Error narrow() {
    if (!request.function.empty())
      if (Error error =
              extractFunction(request.function, module, recipe, compilers)
                  .moveInto(module))
        return error;
    if (!request.reduces)
      return Error::success();
    if (Error error = findSymptom(module, recipe, compilers, baseline)
                          .moveInto(result.symptom))
      return error;
    linesBeforeReduction = llvm::count(module, '\n');
    ownText.clear();
    return reduceModule(module, *result.symptom, compilers,
                        request.showProgress)
        .moveInto(module);
  }

  Error nameValues() {
    ToolCall options{"-strip-debug", needsPromotion ? "-passes=sroa,instnamer"
                                                    : "-passes=instnamer"};
    if (Error error = runOpt(options))
      return error;
    isFromFrontend = isC || StringRef(module).contains("!llvm.ident");
    // opt has skipped the `optnone` functions. Remove that attribute and rerun.
    if (StringRef(module).contains(" optnone")) {
      module = cleanIr(module, IrCleaningOptions::keepingTarget());
      if (Error error = runOpt(options))
        return error;
    }
    // Prefer the author's own text to opt's output, unless that text has
    // unnamed values or debug info, or `--function`, `--before-pass` or
    // `--reduce` has changed the module.
    if (!ownText.empty())
      module = isNarrowed() || hasUnnamedValues(ownText) ||
                       StringRef(ownText).contains("!llvm.dbg.cu")
                   ? copyFunctionComments(ownText, module)
                   : ownText;
    return Error::success();
  }

  /// What the RUN lines of `tested` print for the module once `cleaning` is
  /// applied. Target lines and attributes are removed from the output, so that
  /// two results can be compared.
  std::string outputAfter(const IrCleaningOptions &cleaning,
                          const RunLineRecipe &tested) const {
    return cleanIr(
        compilers.outputsFor(tested, cleanIr(module, cleaning)).value_or(""),
        {});
  }

  /// Whether the module's `"target-cpu"` and `"target-features"` come from the
  /// user. clang gives each function its target's defaults, which say nothing
  /// about what the user wants.
  bool hasOwnTargetAttributes() const {
    if (!containsAny(module, {"\"target-cpu\"", "\"target-features\""}))
      return false;
    return !isC ||
           llvm::any_of(
               request.clangOptions,
               [](StringRef option) { return option.starts_with("-m"); }) ||
           containsAny(llvm::expectedToOptional(readFile(request.sourcePath))
                           .value_or(""),
                       {"target(", "target__("});
  }

  /// Keeps as few of `"target-features"`, `"target-cpu"` and `"tune-cpu"` as
  /// give the same code, unless they would override a RUN line.
  void chooseTargetAttributes(IrCleaningOptions &cleaning) {
    RunLineRecipe first = recipe;
    first.targets.resize(std::min<size_t>(first.targets.size(), 1));
    first.machinePass.clear();
    IrCleaningOptions trial = IrCleaningOptions::keepingTarget();
    std::string wanted = outputAfter(trial, first);
    size_t all = std::exchange(trial.keptTargetAttributes, 0);
    while (trial.keptTargetAttributes < all &&
           outputAfter(trial, first) != wanted)
      ++trial.keptTargetAttributes;

    if (llvm::all_of(recipe.targets, [&](const TargetSpec &target) {
          return target.cpu.empty() && target.features.empty() &&
                 llvm::Triple(target.triple).getArch() ==
                     llvm::Triple(first.targets.front().triple).getArch();
        }))
      cleaning.keptTargetAttributes = trial.keptTargetAttributes;
    else if (trial.keptTargetAttributes != 0)
      result.notes.push_back(
          makeWarning(wholeFile,
                      "the input's \"target-cpu\" and \"target-features\" give "
                      "other code than the first RUN line, and were removed")
              .withHint("name them in --target, as in x86_64:znver3:+avx512f"));
  }

  std::string cleaned() {
    IrCleaningOptions cleaning{.fromFrontend = isFromFrontend,
                               .forBackend = !recipe.testsOpt()};
    if (hasOwnTargetAttributes())
      chooseTargetAttributes(cleaning);
    if (!recipe.targets.empty() || !StringRef(module).contains("target "))
      return cleanIr(module, cleaning);
    // Keep the data layout and the triple only if the output depends on them. A
    // target-independent test should name no target, but a pass may need one to
    // do what the test is about.
    cleaning.keepLayout = cleaning.keepTriple = true;
    std::string wanted = outputAfter(cleaning, recipe);
    cleaning.keepLayout = cleaning.keepTriple = false;
    if (outputAfter(cleaning, recipe) != wanted) {
      cleaning.keepLayout = true;
      cleaning.keepTriple = outputAfter(cleaning, recipe) != wanted;
    }
    return cleanIr(module, cleaning);
  }

  /// Cleans the reduced module as far as possible while it still shows the
  /// crash or the difference. Tries the most thorough cleaning first.
  Error keepSymptom(StringRef raw) {
    std::string unnamed;
    for (StringRef line : splitLines(raw))
      if (!startsWithAny(line, {"; ModuleID", "source_filename"}))
        unnamed += line.str() + "\n";
    IrCleaningOptions plain{.fromFrontend = isFromFrontend,
                            .forBackend = !recipe.testsOpt()};
    for (const std::string &candidate :
         {cleanIr(module, plain), cleaned(),
          cleanIr(module, IrCleaningOptions::keepingTarget()),
          StringRef(unnamed).ltrim().str()}) {
      Expected<bool> isKept = shows(*result.symptom, candidate, compilers);
      if (!isKept)
        return isKept.takeError();
      if (!*isKept)
        continue;
      result.text = candidate;
      result.notes.push_back(
          makeNote(wholeFile,
                   "reduced from {} lines to {}, which still show {}",
                   linesBeforeReduction, llvm::count(candidate, '\n'),
                   result.symptom->describe())
              .withHint("{}", result.symptom->message));
      return Error::success();
    }
    return makeError(ErrorCode::Unstable, wholeFile,
                     "the reduced module does not show {} on every run",
                     result.symptom->describe());
  }

  const NewTestRequest &request;
  const RunLineRecipe &recipe;
  const CompilersForNewTest &compilers;
  exec::Toolchain *baseline;
  bool isC;
  std::string module;
  /// The source with its comments, if it is IR as text.
  std::string ownText;
  bool needsPromotion = false;
  bool isFromFrontend = false;
  size_t linesBeforeReduction = 0;
  PreparedInput result;
};

} // namespace

Expected<PreparedInput> irFromFile(const InputPreparationRequest &input,
                                   InputKind language) {
  return IrPreparer(input, language).run();
}

} // namespace recheck::generate
