// The edits of a whole test: update, conflicts, adopt, mend, prefixes, body,
// and taking only some of the changes.
//
// An input reads `EXTENSION WORD...`, a line of options, the test, and the
// sections of a `Replay`, with `@@@` lines between the texts.

#include "Replay.h"
#include "recheck/edits/Mend.h"
#include "recheck/edits/Rewrites.h"
#include "recheck/report/Changes.h"
#include "recheck/review/AcceptFilter.h"
#include "recheck/testfile/Conflicts.h"

namespace recheck {
namespace {

using edits::Proposal;

/// Such as `adopt` and `function=f`.
struct Words {
  bool has(StringRef word) const { return llvm::is_contained(all, word); }

  StringRef valueOf(StringRef start) const {
    for (StringRef word : all)
      if (word.consume_front(start))
        return word;
    return "";
  }

  llvm::SmallVector<StringRef> all;
};

edits::UpdateOptions optionsIn(const Words &words) {
  edits::UpdateOptions options{.request = {.adopt = words.has("adopt")},
                               .onlyNew = words.has("new"),
                               .force = words.has("force"),
                               .mergePrefixes = words.has("merge"),
                               .splitPrefixes = words.has("split"),
                               .onlyFailing = words.has("failing")};
  options.request.testKind = kinds::allKinds().findKind(words.valueOf("kind="));
  if (StringRef name = words.valueOf("function="); !name.empty())
    options.functions.push_back(name.str());
  return options;
}

edits::Edit editFor(const Words &words, const edits::UpdateOptions &options) {
  return [&](const engine::TestVersion &test,
             const engine::TestEnvironment &env) -> Expected<Proposal> {
    if (words.has("mend"))
      return edits::mend(test, options, env);
    if (words.has("prune"))
      return edits::prunePrefixes(test, env);
    if (words.has("body"))
      return edits::regenerateBody(test, env, llvm::nulls());
    auto [from, to] = words.valueOf("rename=").split(',');
    if (from.empty())
      return edits::update(test, options, env);
    if (Error error = edits::checkRenaming(from, to))
      return error;
    return edits::renamePrefix(test, from, to, env);
  };
}

/// Says whether there are any.
bool readConflicts(StringRef test) {
  testfile::MergeConflicts conflicts = testfile::findConflicts(test);
  std::vector<StringRef> lines = splitLines(test);
  for (const testfile::MergeConflictSide &side : conflicts.sides)
    for (auto [line, origin] :
         llvm::zip_equal(splitLines(side.text), side.origins))
      require(line == lines[origin - 1], "a side has the lines of the file");
  return !conflicts.lines.empty();
}

} // namespace

Error fuzz(StringRef input) {
  std::chrono::seconds matchTime = timeForMatches(input);
  Words words;
  consumeLine(input).split(words.all, ' ');
  StringRef extension = words.all.front();
  if (!consistsOf(extension, isAlpha) || extension.size() > 4)
    return Error::success();
  edits::UpdateOptions options = optionsIn(words);
  if (Error error = parseCheckOptions(consumeLine(input))
                        .moveInto(options.request.checkOptions))
    return error;
  StringRef text = consumeSection(input);
  if (mayWalkFolders(text))
    return Error::success();
  bool hasConflicts = readConflicts(text);

  Replay replay(input, matchTime, kinds::defaultRelease);
  engine::TestVersion test = replay.addTest("." + extension.str(), text);
  if (words.has("neighbour"))
    putFile(replay.folder.path() + "/neighbour.ll", text);
  engine::EditTask task{
      .edit = editFor(words, options),
      .contract = {.otherFailures = engine::Contract::OtherFailures::Report,
                   .allowsOldGaps = true},
      .saves = false};
  if (words.has("accept"))
    task.filter = review::keepAccepted(review::byClass(
        {report::ChangeClass::Renamed, report::ChangeClass::Added}));
  engine::EditOutcome outcome;
  if (Error error = drive({test.path, test.text}, /*named=*/true, task,
                          replay.env, outcome))
    return error;
  const std::optional<Proposal> &proposal = outcome.proposal;

  if (!hasConflicts && !words.has("body"))
    requireSourceKept(*proposal, words.valueOf("rename=").split(',').first);
  if (proposal->details().editsHandWritten && !proposal->generation())
    proposal->lineEdits();
  report::classifyChanges(*proposal, report::WhetherToComputeDiffs::Diffs);
  return Error::success();
}

} // namespace recheck
