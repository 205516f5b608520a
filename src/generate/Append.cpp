#include "Append.h"

#include "Splice.h"
#include "recheck/engine/Gate.h"
#include "recheck/languages/Triple.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"
#include "recheck/testfile/Conflicts.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

namespace recheck::generate {
namespace {

using edits::Proposal;

std::vector<TargetSpec> targetOf(const lit::Command &compiler,
                                 ArrayRef<Line> lines) {
  TargetSpec target{languages::findTriple(compiler, lines).str(),
                    compiler.valueOf("mcpu").str()};
  if (target.triple.empty() && compiler.has("march"))
    target.triple = llvm::Triple::getArchTypeName(
        llvm::Triple::getArchTypeForLLVMName(compiler.valueOf("march")));
  for (StringRef feature : llvm::split(compiler.valueOf("mattr"), ','))
    if (!feature.empty())
      target.features.push_back(
          ((startsWithAny(feature, {"+", "-"}) ? "" : "+") + feature).str());
  if (target.triple.empty())
    return {};
  return {target};
}

Error checkDirectives(StringRef before, StringRef after) {
  auto olds = lit::parseDirectives(before);
  if (!olds)
    return olds.takeError();
  auto news = llvm::expectedToOptional(lit::parseDirectives(after));
  if (news && news->size() == olds->size())
    return Error::success();
  return makeError(ErrorCode::BadInput, wholeFile,
                   "lit would take a line of the new input for a directive")
      .withHint("put an 'END.' comment below the test's RUN lines");
}

std::set<std::string> newlyChecked(const Proposal &proposal) {
  std::set<std::string> names;
  for (const engine::OldAndNewChecksOfFunction &change : proposal.changes())
    if (!change.unit.empty() && !change.after.empty())
      names.insert(change.unit);
  return names;
}

/// Generates the checks of the new functions. Fills in `functions` if it is
/// empty, and leaves in `options` the settings with which to regenerate the
/// test again.
Expected<Proposal> addChecks(const engine::TestVersion &test,
                             const engine::TestVersion &longer,
                             std::vector<std::string> &functions,
                             edits::UpdateOptions &options,
                             const engine::TestEnvironment &env) {
  options.request.adopt = !testfile::findHeader(test.text);
  auto before = llvm::expectedToOptional(update(test, options, env));
  // If the test is up to date or has no checks, regenerate all of it. Only then
  // do the globals of the new functions get checks too.
  bool isCurrent =
      before && (!before->changesFile() || before->before().checks().empty());
  if (isCurrent || (functions.empty() && before && before->generation())) {
    Expected<Proposal> whole = update(longer, options, env);
    if (whole && functions.empty() && whole->generation() &&
        before->generation())
      for (const CheckedUnitId &unit : whole->generation()->placed)
        if (!before->generation()->placed.contains(unit))
          functions.push_back(unit.name);
    if (isCurrent)
      return whole;
    consumeError(whole.takeError());
  }
  options.functions = functions;
  options.onlyNew = functions.empty();
  return update(longer, options, env);
}

} // namespace

Expected<RunLineRecipe> recipeOf(const engine::TestVersion &test,
                                 const engine::TestEnvironment &env) {
  if (auto conflicts = testfile::findConflicts(test.text).lines;
      !conflicts.empty())
    return makeError(ErrorCode::BadInput, conflicts.front(),
                     "the test has a conflict")
        .withHint("resolve it first; a plain 'recheck' may do that");
  Expected<lit::RunPlan> plan = planTest(test, env);
  if (!plan)
    return plan.takeError();
  Lines lines = testfile::TestFile(test.text).lines();
  for (const lit::CheckCall &call : plan->calls)
    for (const lit::Command &command : call.producers) {
      if (!llvm::is_contained({"clang", "llc", "opt"}, command.role))
        continue;
      if (!call.part.empty())
        return makeError(ErrorCode::Unsupported, call.directive.line,
                         "functions cannot be appended to a part of a test");
      RunLineRecipe recipe{.targets = targetOf(command, lines)};
      if (env.catalog.isFrontendSource(test.path))
        recipe.sourceExtension = llvm::sys::path::extension(test.path);
      else if (command.role == "opt")
        recipe.pipelines = {
            command.has("passes") ? command.valueOf("passes").str() : "verify"};
      else if (StringRef(test.path).ends_with(".mir"))
        recipe.machinePass =
            command.has("run-pass") ? command.valueOf("run-pass") : "none";
      return recipe;
    }
  return makeError(ErrorCode::Unsupported, wholeFile,
                   "no RUN line sends the output of opt, llc or clang to "
                   "FileCheck");
}

Expected<WrittenTest> append(StringRef input, const engine::TestVersion &test,
                             const RunLineRecipe &recipe,
                             edits::UpdateOptions options,
                             const engine::TestEnvironment &env) {
  Lines lines = testfile::TestFile(test.text).lines();
  Expected<std::vector<std::string>> functions =
      splice(input,
             recipe.testsClang() ? InputKind::C
             : recipe.testsMir() ? InputKind::MIR
                                 : InputKind::IR,
             lines);
  if (!functions)
    return functions.takeError();
  return addWithChecks({std::move(lines), std::move(*functions)}, test,
                       std::move(options), env);
}

Expected<WrittenTest> addWithChecks(TestWithAddedFunctions addition,
                                    const engine::TestVersion &test,
                                    edits::UpdateOptions options,
                                    const engine::TestEnvironment &env) {
  testfile::TestFile file(test.text);
  const Lines &lines = addition.lines;
  std::vector<std::string> &functions = addition.functions;
  engine::TestVersion longer{test.path, file.join(lines), true,
                             /*isOnDisk=*/false};
  if (Error error = checkDirectives(test.text, longer.text))
    return error;
  Diagnostic unchecked =
      makeError(ErrorCode::ChecksLost, wholeFile,
                "the new functions would get no checks")
          .withHint("the compiler may remove them; or the script would pass "
                    "them over, unless --all-functions is given");
  auto isNew = [&](StringRef name) {
    return functions.empty() || llvm::is_contained(functions, name);
  };
  auto appendFunctions = [&]() -> Expected<Proposal> {
    Expected<Proposal> checked =
        addChecks(test, longer, functions, options, env);
    if (!checked)
      return engine::locateInFile(
          checked.takeError(), lines.size(), [&](size_t index) {
            return lines[index].isAdded() ? wholeFile : lines[index].number;
          });
    if (!checked->generation())
      return unchecked;
    std::vector<unsigned> origins;
    for (const Line &line : lines)
      origins.push_back(line.number);
    return checked->startingFrom(
        file, checked->generation()->observed->read(file), origins);
  };

  size_t count = 0;
  engine::EditTask task{
      .edit = [&](const engine::TestVersion &round,
                  const engine::TestEnvironment &) -> Expected<Proposal> {
        Expected<Proposal> proposal = round.earlier == nullptr
                                          ? appendFunctions()
                                          : update(round, options, env);
        if (!proposal || !proposal->generation())
          return proposal;
        // The final search for lost checks must see only the new functions, so
        // that missing checks of the old functions do not block the change.
        return proposal->with([&](Proposal::Details &details) {
          std::erase_if(
              details.generation->placed,
              [&](const CheckedUnitId &unit) { return !isNew(unit.name); });
        });
      },
      .contract = {.replacesHandWritten = !testfile::findHeader(test.text)},
      .explain =
          [&](const Proposal &proposal, Diagnostic &failure) {
            adviseOnConflict(proposal, options, failure);
          },
      .lastCheck = [&](const Proposal &proposal) -> Error {
        count = llvm::count_if(newlyChecked(proposal), isNew);
        return count == 0 ? Error(unchecked) : Error::success();
      },
      .saves = addition.saves};
  engine::EditOutcome outcome;
  if (Error error =
          drive({test.path, test.text}, /*named=*/true, task, env, outcome))
    return withReproducer(std::move(error), longer);
  WrittenTest written = describeWritten(outcome, env);
  written.newFunctions = count;
  return written;
}

Error withReproducer(Error failure, const engine::TestVersion &test) {
  Diagnostics diagnostics = toDiagnostics(std::move(failure));
  std::string missing = quoteForShell(inRealFolder(absolutePath(test.path)));
  llvm::SmallString<128> copy;
  for (Diagnostic &diagnostic : diagnostics) {
    if (!StringRef(diagnostic.hint).contains(missing))
      continue;
    if (copy.empty()) {
      if (std::error_code code = llvm::sys::fs::createTemporaryFile(
              "recheck-input", llvm::sys::path::extension(test.path).ltrim('.'),
              copy))
        return joinErrors(toError(diagnostics),
                          makeError(ErrorCode::System, wholeFile,
                                    "cannot keep the input: {}",
                                    code.message()));
      if (Error error = writeFile(copy, test.text))
        return joinErrors(toError(diagnostics),
                          locate(std::move(error), wholeFile, copy));
    }
    diagnostic.hint = replaceAll(diagnostic.hint, missing, quoteForShell(copy));
  }
  return toError(diagnostics);
}

WrittenTest describeWritten(const engine::EditOutcome &outcome,
                            const engine::TestEnvironment &env) {
  const Proposal &proposal = *outcome.proposal;
  WrittenTest written{proposal.runs().size(), edits::compilersOf(proposal, env),
                      proposal.details().notes};
  llvm::append_range(written.notes, outcome.findings);
  llvm::append_range(written.notes,
                     edits::warnAboutUnintended(written.compilers, env));
  written.oldText = proposal.file().bytes();
  written.newText = proposal.text();
  return written;
}

} // namespace recheck::generate
