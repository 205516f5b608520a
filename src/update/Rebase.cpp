// Whether a check is generated depends on its RUN line, its place and the
// options in force there. Rather than guess, both sides go through the
// pipeline, and what it keeps of them must be the same. That also holds the
// result to the coverage of either side.

#include "recheck/update/Rebase.h"

#include "recheck/support/Files.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Conflicts.h"
#include "recheck/testfile/Header.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace recheck {
namespace {

using Status = TestResult::Status;

Error dispute(unsigned line) {
  return makeError(
             Code::BadInput, line,
             "the sides of this conflict differ in more than generated lines")
      .withHint("resolve this one by hand, with the checks of either side, and "
                "run recheck again");
}

int versionOf(const OptionUses &uses) {
  CheckOptions options;
  consumeError(applyOptions(uses, options));
  return options.version;
}

/// The options that only their header has, less an earlier format version.
Expected<OptionUses> missingOptions(const Header &ours, const Header &theirs) {
  Expected<OptionUses> present = parseHeaderOptions(ours, *ours.script);
  if (!present)
    return present;
  Expected<OptionUses> others = parseHeaderOptions(theirs, *theirs.script);
  if (!others)
    return others;
  std::erase_if(*others, [&](const OptionUse &use) {
    if (use.option->name == "--version")
      return versionOf({use}) <= versionOf(*present);
    return llvm::any_of(*present, [&](const OptionUse &other) {
      return other.option == use.option && other.values == use.values;
    });
  });
  return others;
}

class Resolver {
public:
  Resolver(const TestInput &input, const UpdateOptions &options,
           Conflicts conflicts)
      : input(input), options(options), conflicts(std::move(conflicts)),
        headers{findHeader(this->conflicts.sides[0].text),
                findHeader(this->conflicts.sides[1].text)} {
    this->options.onlyFailing = false;
  }

  /// Other files may well hold markers on purpose.
  bool applies() const {
    return (headers[0] || headers[1] || (options.adopt && input.named)) &&
           !forbidsGeneration(conflicts.sides[0].text);
  }

  Expected<TestResult> resolve(StringRef text, SideUpdater update) {
    if (Error error = checkSides())
      return error;
    Diagnostics notes;
    if (Error error = reconcileHeaders(notes))
      return error;

    std::array<TestResult, 2> results;
    std::array<std::vector<NumberedText>, 2> sources;
    for (auto [side, result, source] :
         llvm::zip(conflicts.sides, results, sources)) {
      std::vector<unsigned> kept;
      result = update({input.path, input.named, side.text}, options, kept);
      if (result.status != Status::Changed &&
          result.status != Status::Unchanged)
        return leaveAlone(std::move(result), side);
      std::vector<StringRef> lines = splitLines(side.text);
      // Without a draft, as under a false header, no line was generated.
      if (kept.empty())
        llvm::append_range(kept, llvm::seq<unsigned>(1, lines.size() + 1));
      for (unsigned number : kept)
        if (!isSeparator(lines[number - 1]))
          source.emplace_back(lines[number - 1], side.origins[number - 1]);
    }
    if (unsigned line = firstDifference(sources[0], sources[1]))
      return dispute(line);

    TestResult result = std::move(results[0]);
    if (result.status == Status::Unchanged)
      result.newText = conflicts.sides[0].text;
    result.status = Status::Changed;
    result.oldText = text;
    llvm::append_range(result.diagnostics, notes);
    return result;
  }

private:
  Error checkSides() const {
    Error errors = Error::success();
    for (unsigned line : conflicts.disputed)
      errors = joinErrors(std::move(errors), dispute(line));
    return errors;
  }

  /// The options go in as if from the command line, ahead of the user's own.
  Error reconcileHeaders(Diagnostics &notes) {
    const auto &[ours, theirs] = headers;
    unsigned line = conflicts.lines.front();
    if (!ours || !theirs)
      return options.adopt
                 ? Error::success()
                 : Error(
                       makeError(Code::BadInput, line,
                                 "the checks of one side of this conflict are "
                                 "hand-written")
                           .withHint(
                               "--adopt replaces them by generated ones"));
    if (ours->script != theirs->script)
      return makeError(Code::BadInput, line,
                       "the sides of this conflict name different scripts")
          .withHint("keep one header, and run recheck again");
    if (ours->script == nullptr)
      return Error::success();

    Expected<OptionUses> missing = missingOptions(*ours, *theirs);
    if (!missing)
      return makeError(Code::BadInput, line, "{}",
                       toString(missing.takeError()));
    if (missing->empty())
      return Error::success();
    options.checkOptions.insert(options.checkOptions.begin(), missing->begin(),
                                missing->end());
    std::vector<StringRef> words;
    for (const OptionUse &use : *missing) {
      words.push_back(use.option->name);
      llvm::append_range(words, use.values);
    }
    notes.push_back(makeNote(1, "from the other side's header, took {}",
                             llvm::join(words, " ")));
    return Error::success();
  }

  TestResult leaveAlone(TestResult result, const ConflictSide &side) const {
    for (Diagnostic &diagnostic : result.diagnostics)
      if (diagnostic.file.empty() && diagnostic.place.line != 0 &&
          diagnostic.place.line <= side.origins.size())
        diagnostic.place.line = side.origins[diagnostic.place.line - 1];
    if (result.status == Status::Skipped)
      result.diagnostics.push_back(
          makeWarning(conflicts.lines.front(),
                      "this conflict remains, since the test is skipped"));
    return result;
  }

  const TestInput &input;
  UpdateOptions options;
  Conflicts conflicts;
  std::array<std::optional<Header>, 2> headers;
};

} // namespace

std::optional<TestResult> resolveConflicts(const TestInput &input,
                                           const UpdateOptions &options,
                                           SideUpdater update) {
  // The pipeline reports a file that cannot be read.
  std::string stored =
      input.contents
          ? ""
          : llvm::expectedToOptional(readFile(input.path)).value_or("");
  StringRef text = input.contents ? *input.contents : stored;
  Conflicts conflicts = findConflicts(text);
  if (conflicts.lines.empty())
    return std::nullopt;
  Resolver resolver(input, options, std::move(conflicts));
  if (!resolver.applies())
    return std::nullopt;
  Expected<TestResult> result = resolver.resolve(text, update);
  if (!result)
    return TestResult{.path = input.path,
                      .status = Status::Failed,
                      .diagnostics = toDiagnostics(result.takeError())};
  return std::move(*result);
}

} // namespace recheck
