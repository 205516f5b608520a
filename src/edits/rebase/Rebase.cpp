// Resolves git's conflicts in generated checks. Whether a check is generated
// depends on its RUN line, its place and the options in force there. Rather
// than guess, this regenerates both sides. The lines that regeneration leaves
// alone must then be the same on both.

#include "Rebase.h"

#include "../Regenerate.h"
#include "AppendedFunctions.h"
#include "recheck/exec/Git.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/Support/Path.h"

namespace recheck::edits {
namespace {

using testfile::Header;
using testfile::HeaderOptionUse;
using testfile::HeaderOptionUses;
using testfile::MergeConflictSide;
using testfile::NumberedText;

Diagnostic dispute(unsigned line) {
  return makeError(
             ErrorCode::BadInput, line,
             "the sides of this conflict differ in more than generated lines")
      .withHint("resolve this one by hand, with the checks of either side, and "
                "run recheck again");
}

int versionOf(const HeaderOptionUses &uses) {
  testfile::CheckOptions options;
  consumeError(applyOptions(uses, options));
  return options.version;
}

/// The options that the header `theirs` has and `ours` lacks, except a
/// `--version` that is no newer than that of `ours`.
Expected<HeaderOptionUses>
missingOptions(const Header &ours, const Header &theirs,
               const kinds::TestKindCatalog &catalog) {
  Expected<HeaderOptionUses> present = catalog.optionsIn(ours);
  if (!present)
    return present;
  Expected<HeaderOptionUses> others = catalog.optionsIn(theirs);
  if (!others)
    return others;
  std::erase_if(*others, [&](const HeaderOptionUse &use) {
    if (use.option->name == "--version")
      return versionOf({use}) <= versionOf(*present);
    return llvm::any_of(*present, [&](const HeaderOptionUse &other) {
      return other.option == use.option && other.values == use.values;
    });
  });
  return others;
}

/// Takes the options that only the other side's header has, as if they were
/// given on the command line ahead of the user's own.
Error reconcileHeaders(const testfile::MergeConflicts &conflicts,
                       const TestEnvironment &env,
                       engine::CheckGenerationOptions &request,
                       Diagnostics &notes) {
  std::optional<Header> ours = testfile::findHeader(conflicts.sides[0].text);
  std::optional<Header> theirs = testfile::findHeader(conflicts.sides[1].text);
  unsigned line = conflicts.lines.front();
  if (!ours || !theirs) {
    if (request.adopt)
      return Error::success();
    return makeError(ErrorCode::BadInput, line,
                     "the checks of one side of this conflict are hand-written")
        .withHint("--adopt replaces them by generated ones");
  }
  if (env.catalog.findScript(ours->scriptName) !=
      env.catalog.findScript(theirs->scriptName))
    return makeError(ErrorCode::BadInput, line,
                     "the sides of this conflict name different scripts")
        .withHint("keep one header, and run recheck again");
  if (!env.catalog.knows(*ours) || !env.catalog.knows(*theirs))
    return Error::success();

  Expected<HeaderOptionUses> missing =
      missingOptions(*ours, *theirs, env.catalog);
  if (!missing)
    return makeError(ErrorCode::BadOption, line, "{}",
                     toString(missing.takeError()));
  if (missing->empty())
    return Error::success();
  request.checkOptions.insert(request.checkOptions.begin(), missing->begin(),
                              missing->end());
  std::vector<StringRef> words;
  for (const HeaderOptionUse &use : *missing) {
    words.push_back(use.option->name);
    llvm::append_range(words, use.values);
  }
  notes.push_back(makeNote(1, "from the other side's header, took {}",
                           llvm::join(words, " ")));
  return Error::success();
}

/// Translates the line numbers in an error about one side of a conflict to
/// those of the conflicted file.
Error locateSide(Error error, const MergeConflictSide &side,
                 unsigned firstConflict) {
  Error located = Error::success();
  for (const Diagnostic &diagnostic : toDiagnostics(engine::locateInFile(
           std::move(error), side.origins.size(),
           [&](size_t index) { return side.origins[index]; }))) {
    located = joinErrors(std::move(located), diagnostic);
    if (diagnostic.code == ErrorCode::Skipped)
      located = joinErrors(
          std::move(located),
          makeWarning(firstConflict,
                      "this conflict remains, since the test is skipped"));
  }
  return located;
}

/// The version that both sides started from, if git is in the midst of merging
/// them. Else empty.
std::string askGitForAncestor(const TestVersion &test,
                              const TestEnvironment &env) {
  std::string path = absolutePath(test.path);
  std::string object = ":1:./" + llvm::sys::path::filename(path).str();
  return llvm::expectedToOptional(
             exec::Git{env.executor}.run(
                 {"cat-file", "blob", object},
                 {llvm::sys::path::parent_path(path).str(), env.timeout}))
      .value_or("");
}

/// Resolves the conflicts outside generated lines by keeping both sides'
/// functions, if each side has only added functions at the end.
void keepAppendedFunctions(const TestVersion &test, const TestEnvironment &env,
                           testfile::MergeConflicts &conflicts,
                           Diagnostics &notes) {
  std::optional<FunctionsAddedByEachSide> both =
      keepBothAdditions(conflicts.sides, conflicts.ancestor.text.empty()
                                             ? askGitForAncestor(test, env)
                                             : conflicts.ancestor.text);
  if (!both)
    return;
  conflicts.sides = std::move(both->sides);
  conflicts.disputed.clear();
  notes.push_back(makeNote(wholeFile,
                           "both sides added functions; kept {}, and then {}",
                           listSome(both->names[0]), listSome(both->names[1])));
}

std::vector<NumberedText> keptLines(const Proposal &proposal,
                                    const MergeConflictSide &side) {
  std::vector<NumberedText> kept;
  for (const Line &line : proposal.after().lines())
    if (!line.isAdded() && !testfile::isSeparator(line.text))
      kept.emplace_back(proposal.before().lines()[line.number - 1].text,
                        side.origins[line.number - 1]);
  return kept;
}

} // namespace

bool isConflictedTest(const TestVersion &test,
                      const testfile::MergeConflicts &conflicts,
                      const UpdateOptions &options) {
  const auto &[ours, theirs] = conflicts.sides;
  return !conflicts.lines.empty() && !testfile::forbidsGeneration(ours.text) &&
         (testfile::findHeader(ours.text) ||
          testfile::findHeader(theirs.text) ||
          (options.request.adopt && test.named));
}

Expected<Proposal> resolveConflicts(const TestVersion &test,
                                    testfile::MergeConflicts conflicts,
                                    UpdateOptions options,
                                    const TestEnvironment &env) {
  Diagnostics notes;
  if (!conflicts.disputed.empty())
    keepAppendedFunctions(test, env, conflicts, notes);
  llvm::transform(conflicts.disputed, std::back_inserter(notes), dispute);
  if (Error error = toError(notes))
    return error;
  if (Error error = reconcileHeaders(conflicts, env, options.request, notes))
    return error;
  // Regenerate all functions, even under `--only-failing` or `--only-new`. The
  // result replaces the checks of both sides of the conflict, which may be
  // stale.
  options.onlyFailing = options.onlyNew = false;

  std::vector<Proposal> proposals;
  for (const MergeConflictSide &side : conflicts.sides) {
    Expected<Proposal> proposal = regenerate(
        {test.path, side.text, test.named, /*isOnDisk=*/false}, options, env);
    if (!proposal)
      return locateSide(proposal.takeError(), side, conflicts.lines.front());
    proposals.push_back(std::move(*proposal));
  }
  if (unsigned line = testfile::firstDifference(
          keptLines(proposals[0], conflicts.sides[0]),
          keptLines(proposals[1], conflicts.sides[1])))
    return options.functions.empty()
               ? dispute(line)
               : makeError(ErrorCode::BadOption, line,
                           "this conflict is in lines that --function leaves "
                           "as they are")
                     .withHint(
                         "update the whole test, or name this function too");

  // Make the proposal start from the conflicted file. The search for lost
  // checks then sees those of both sides, and the result must cover them all.
  testfile::TestFile file(test.text);
  const Proposal &ours = proposals[0];
  Proposal result =
      ours.startingFrom(file, ours.generation()->observed->read(file),
                        conflicts.sides[0].origins);
  return result.with([&](Proposal::Details &details) {
    for (unsigned number : proposals[1].details().accountedFor)
      details.accountedFor.insert(conflicts.sides[1].origins[number - 1]);
    // The other side's copy of a line that both sides keep must not be reported
    // as lost.
    for (auto [text, number] : keptLines(proposals[1], conflicts.sides[1]))
      details.accountedFor.insert(number);
    llvm::append_range(details.notes, notes);
  });
}

} // namespace recheck::edits
