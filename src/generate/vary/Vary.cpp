#include "recheck/generate/Vary.h"

#include "../Append.h"
#include "../Splice.h"
#include "ExampleReader.h"
#include "Fingerprint.h"
#include "Outcome.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Header.h"

#include "llvm/ADT/Sequence.h"

namespace recheck::generate {
namespace {

using namespace vary;
using Fate = VariantReport::Fate;

/// Carries out `recheck vary`: makes the variants, compiles and judges them,
/// and adds them to the test. Each step needs the steps before it.
class VariantTestWriter {
public:
  VariantTestWriter(const VaryRequest &request,
                    const engine::TestEnvironment &env)
      : request(request), env(env), test{request.path} {}

  Expected<VaryResult> run() && {
    if (Error error = readFile(test.path).moveInto(test.text))
      return error;
    if (Error error = readExample(test, request.function, env).moveInto(varied))
      return error;
    if (Error error = chooseVariants())
      return error;
    nameVariants();
    if (Error error = runTrials())
      return error;
    std::erase_if(variants, [&](const vary::FunctionVariant &variant) {
      return !variant.needsFoldOfCallee.empty() &&
             !foldsCallOf(variant.needsFoldOfCallee, example(), today);
    });
    if (variants.empty())
      return nothingToVary();
    for (vary::FunctionVariant &variant : variants)
      result.variants.push_back(judge(variant));
    explainOmissions();
    if (Error error = addToTest())
      return error;
    return std::move(result);
  }

private:
  const IrFunction &example() const { return varied.example.function; }

  Error nothingToVary() const {
    return makeError(ErrorCode::Unsupported, wholeFile,
                     "'{}' has no instruction that {} can vary", example().name,
                     request.kinds.empty() ? "recheck" : "these kinds");
  }

  Error chooseVariants() {
    std::vector<VariantKind> kinds;
    for (size_t index : llvm::seq(variantKindNames.size()))
      if (auto kind = static_cast<VariantKind>(index);
          request.kinds.empty() || llvm::is_contained(request.kinds, kind))
        kinds.push_back(kind);
    VariantsWithinLimit family =
        makeFamily(varied.example, kinds, request.maxVariants);
    variants = std::move(family.variants);
    if (variants.empty())
      return nothingToVary();
    if (family.overLimit != 0)
      result.notes.push_back(
          makeNote(wholeFile, "the limit of {} leaves out {} more",
                   countOf(request.maxVariants, "variant"), family.overLimit)
              .withHint("--max-variants raises it"));
    return Error::success();
  }

  /// Gives each variant a free name, by adding a number if needed. Also notes
  /// which variants the test has already, and under which names.
  void nameVariants() {
    llvm::StringMap<std::string> known;
    for (const TestFunction &each : varied.functions)
      if (each.function && llvm::any_of(variants, [&](const auto &variant) {
            return variant.function.body.size() == each.function->body.size();
          }))
        known.try_emplace(fingerprintOf(*each.function), each.item.function);
    llvm::StringSet<> taken = varied.example.symbols;
    for (const TestFunction &each : varied.functions)
      taken.insert("@" + each.item.function);
    for (vary::FunctionVariant &variant : variants) {
      std::string &name = variant.function.name;
      std::string stem = name;
      for (unsigned number = 2; !taken.insert("@" + name).second; ++number)
        name = fmt::format("{}{}", stem, number);
      if (auto same = known.find(fingerprintOf(variant.function));
          same != known.end())
        presentAs[name] = same->second;
    }
  }

  Error runTrials() {
    engine::CheckGenerationOptions observing = request.update.request;
    observing.adopt = !testfile::findHeader(test.text);
    if (Error error =
            tryVariants(test, varied.example, variants, observing, env)
                .moveInto(today))
      return error;
    result.isExampleTransformed = isTransformed(example(), today);
    if (env.counterpart == nullptr)
      return Error::success();
    if (Error error = tryVariants(test, varied.example, variants, observing,
                                  *env.counterpart)
                          .moveInto(baseline))
      return error;
    result.isExampleAffected = differsBetween(example().name, today, *baseline);
    return Error::success();
  }

  /// The results of compiling the variants with the tools whose checks are
  /// written: the baseline's under `--precommit`, and else today's.
  const VariantTrialResult &checkedTrial() const {
    return request.precommits && baseline ? *baseline : today;
  }

  Fate fateOf(const IrFunction &variant) const {
    if (presentAs.contains(variant.name))
      return Fate::Present;
    for (const VariantTrialResult *trial : {&today, &checkedTrial()})
      if (llvm::is_contained({VariantOutcome::Removed, VariantOutcome::Rejected,
                              VariantOutcome::Crashes},
                             judgeVariant(variant, example(), *trial)))
        return Fate::LeftOut;
    return request.update.splitPrefixes ||
                   (hasPrefixesFor(variant.name, today) &&
                    hasPrefixesFor(variant.name, checkedTrial()))
               ? Fate::Added
               : Fate::LacksPrefix;
  }

  bool isSuspect(VariantKind kind, const VariantReport &report) const {
    using enum VariantOutcome;
    if (report.outcome == Crashes)
      return true;
    if ((kind != VariantKind::Commute && kind != VariantKind::Vector) ||
        llvm::is_contained({LikeExample, Rejected, Removed}, report.outcome))
      return false;
    if (result.isExampleAffected == true)
      return report.isAffected == false;
    // Getting more instructions than the example hints at a missed optimization
    // only in a commuted variant. Vector code differs from scalar code anyway.
    return (report.outcome == NotTransformed &&
            result.isExampleTransformed == true) ||
           (report.outcome == MoreInstructions && kind == VariantKind::Commute);
  }

  VariantReport judge(vary::FunctionVariant &variant) const {
    const std::string &name = variant.function.name;
    VariantReport report{presentAs.contains(name) ? presentAs.at(name) : name,
                         variant.comment,
                         judgeVariant(variant.function, example(), today),
                         fateOf(variant.function)};
    if (baseline)
      report.isAffected = differsBetween(name, today, *baseline);
    report.isSuspect = isSuspect(variant.kind, report);
    if (variant.kind == VariantKind::Negative &&
        (report.outcome == VariantOutcome::NotTransformed ||
         report.outcome == VariantOutcome::MoreInstructions))
      variant.comment =
          "Negative test: " + StringRef(variant.comment).take_front().lower() +
          variant.comment.substr(1);
    return report;
  }

  void explainOmissions() {
    for (auto [variant, report] : llvm::zip(variants, result.variants))
      if (report.outcome == VariantOutcome::Crashes)
        result.notes.push_back(
            makeWarning(wholeFile, "@{} is left out: {}", report.name,
                        today.failures.at(variant.function.name).message)
                .withHint("{}", replaceAll(
                                    StringRef(variant.function.print()).rtrim(),
                                    "\n", "\n  ")));
    if (size_t count = std::ranges::count(result.variants, Fate::LacksPrefix,
                                          &VariantReport::fate))
      result.notes.push_back(
          makeWarning(wholeFile,
                      "RUN lines that share their prefixes disagree on {}",
                      countOf(count, "variant"))
              .withHint("--split-prefixes adds narrower prefixes for them"));
  }

  /// The index of the line at which new variants go: below the example, and
  /// below the variants that follow it already.
  size_t findInsertionPoint() const {
    auto isOfFamily = [&](const TestFunction &each) {
      return llvm::is_contained(llvm::make_second_range(presentAs),
                                each.item.function) ||
             each.item.function.starts_with(example().name + "_");
    };
    size_t last = varied.exampleIndex;
    while (last + 1 < varied.functions.size() &&
           isOfFamily(varied.functions[last + 1]))
      ++last;
    return varied.functions[last].item.end;
  }

  Error addToTest() {
    Variants added;
    TestWithAddedFunctions addition{varied.lines};
    for (auto [variant, report] : llvm::zip(variants, result.variants))
      if (report.fate == Fate::Added) {
        added.push_back(variant);
        addition.functions.push_back(variant.function.name);
      }
    if (added.empty())
      return Error::success();
    insertLines(findInsertionPoint(), printVariants(added), addition.lines);
    if (varied.regeneratesExample &&
        hasPrefixesFor(example().name, checkedTrial()))
      addition.functions.push_back(example().name);
    addition.saves = request.saves;
    if (Error error = addWithChecks(std::move(addition), test, request.update,
                                    request.precommits ? *env.counterpart : env)
                          .moveInto(result.written))
      return error;
    result.written->newFunctions = added.size();
    return Error::success();
  }

  const VaryRequest &request;
  const engine::TestEnvironment &env;
  engine::TestVersion test;
  TestToVary varied;
  Variants variants;
  /// The names under which the test has some of the variants already.
  std::map<std::string, std::string> presentAs;
  VariantTrialResult today;
  std::optional<VariantTrialResult> baseline;
  VaryResult result;
};

} // namespace

Expected<VaryResult> varyFunction(const VaryRequest &request,
                                  const engine::TestEnvironment &env) {
  Expected<VaryResult> result = VariantTestWriter(request, env).run();
  if (!result)
    return locate(result.takeError(), wholeFile, request.path);
  return result;
}

} // namespace recheck::generate
