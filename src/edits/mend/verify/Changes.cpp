#include "Changes.h"

#include "Reword.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/MapVector.h"

namespace recheck::edits::verifying {
namespace {

/// A set of RUN lines, as indices of their `DiagnosticsOfVerifyRun`s.
using Runs = std::set<size_t>;

/// Whether `#if` or the like encloses the line, so that some RUN lines may not
/// see a comment on it.
bool isConditional(StringRef text, unsigned line) {
  int depth = 0;
  for (StringRef each : ArrayRef(splitLines(text)).take_front(line).vec())
    if (each = each.ltrim(); each.consume_front("#"))
      depth += (each.ltrim().starts_with("if") ? 1 : 0) -
               (each.ltrim().starts_with("endif") ? 1 : 0);
  return depth > 0;
}

/// Finds the edits to `expected-*` comments that satisfy all RUN lines.
class ExpectationChangeFinder {
public:
  ExpectationChangeFinder(ArrayRef<DiagnosticsOfVerifyRun> verdicts,
                          ArrayRef<VerifyExpectation> expectations,
                          StringRef text)
      : verdicts(verdicts), expectations(expectations), text(text) {
    for (auto [run, verdict] : llvm::enumerate(verdicts))
      for (const std::string &prefix : verdict.call.prefixes)
        readers[prefix].insert(run);
  }

  Expected<ExpectationChanges> run() && {
    for (const DiagnosticsOfVerifyRun &verdict : verdicts)
      if (Error error = findNeeds(verdict, expectations, text)
                            .moveInto(needs.emplace_back()))
        return error;
    addNewExpectations();
    addMissingNoDiagnostics();
    for (size_t index = 0; index < expectations.size(); ++index)
      replace(index);
    return std::move(changes);
  }

private:
  /// Chooses `-verify` prefixes so that each RUN line of `wanted` reads exactly
  /// one, and no other RUN line reads any, apart from those of `indifferent`.
  /// Empty if that is impossible.
  std::vector<std::string> findPrefixes(const Runs &wanted,
                                        const Runs &indifferent,
                                        StringRef preferred = "") const {
    std::vector<std::string> chosen;
    for (Runs open = wanted; !open.empty();) {
      auto gainOf = [&](const auto &entry) {
        size_t gain = 0;
        for (size_t run : entry.second)
          if (open.contains(run))
            ++gain;
          else if (!indifferent.contains(run))
            return std::pair<size_t, bool>();
        return std::pair(gain, entry.first == preferred);
      };
      auto best = std::ranges::max_element(readers, {}, gainOf);
      if (gainOf(*best).first == 0)
        return {};
      chosen.push_back(best->first.str());
      std::erase_if(open,
                    [&](size_t run) { return best->second.contains(run); });
    }
    return chosen;
  }

  std::string describeRuns(const Runs &runs) const {
    std::vector<std::string> lines;
    for (size_t run : runs)
      lines.push_back(std::to_string(verdicts[run].runLine));
    return fmt::format("the RUN line{} at {}", runs.size() == 1 ? "" : "s",
                       listSome(lines));
  }

  /// The messages that satisfy an `expected-*` comment in a RUN line that does
  /// not report it as unmet. Empty if the preprocessor skips the comment in
  /// that RUN line.
  std::vector<std::string>
  messagesMeeting(const VerifyExpectation &expectation,
                  const DiagnosticsOfVerifyRun &verdict) const {
    std::vector<std::string> messages;
    for (const EmittedDiagnostic &emitted : verdict.all)
      if (emitted.severity == expectation.severity &&
          (expectation.target == 0 ||
           emitted.place == DiagnosticSourceLine{"", expectation.target}) &&
          expectation.matches(emitted.message))
        messages.push_back(emitted.message);
    return messages;
  }

  /// What the RUN line `run` needs the expectation at `index` to say; nothing
  /// if that RUN line does not see the expectation.
  std::optional<ExpectedCommentReplacement> needOf(size_t index,
                                                   size_t run) const {
    const VerifyExpectation &expectation = expectations[index];
    ExpectedCommentReplacement same{
        {{expectation.severity.str(), expectation.text(),
          expectation.isRegex()}}};
    if (expectation.severity == languages::noDiagnostics)
      return needs[run].additions.empty() || !needs[run].replacements.empty() ||
                     verdicts[run].all.size() > verdicts[run].unexpected.size()
                 ? same
                 : ExpectedCommentReplacement{.doubt =
                                                  "there are diagnostics now"};
    if (auto need = needs[run].replacements.find(index);
        need != needs[run].replacements.end())
      return need->second;
    same.messages = messagesMeeting(expectation, verdicts[run]);
    return same.messages.empty() ? std::nullopt : std::optional(same);
  }

  /// Whether the text that `need` gives an `expected-*` comment also matches
  /// the slightly different messages of all other RUN lines, so that one
  /// comment is enough.
  static bool
  servesAll(const ExpectedCommentReplacement &need,
            ArrayRef<std::pair<ExpectedCommentReplacement, Runs>> groups) {
    return need.wordings.size() == 1 && !need.wordings[0].isRegex &&
           llvm::all_of(llvm::make_first_range(groups),
                        [&](const ExpectedCommentReplacement &other) {
                          if (other.wordings.size() != 1)
                            return false;
                          ExpectedDiagnosticFields reworded = other.wordings[0];
                          reworded.text = need.wordings[0].text;
                          return reworded == need.wordings[0] &&
                                 llvm::all_of(
                                     other.messages, [&](StringRef message) {
                                       return message.contains(reworded.text);
                                     });
                        });
  }

  /// Groups the RUN lines that read an expectation by what they need of it.
  std::vector<std::pair<ExpectedCommentReplacement, Runs>>
  groupNeeds(size_t index, Runs &indifferent) const {
    std::vector<std::pair<ExpectedCommentReplacement, Runs>> groups;
    for (size_t run : readers.lookup(expectations[index].prefix)) {
      std::optional<ExpectedCommentReplacement> need = needOf(index, run);
      if (!need) {
        indifferent.insert(run);
        continue;
      }
      auto group = llvm::find_if(groups, [&](const auto &each) {
        return each.first.wordings == need->wordings;
      });
      if (group == groups.end())
        group = groups.insert(group, {*need, {}});
      llvm::append_range(group->first.messages, need->messages);
      group->second.insert(run);
    }
    return groups;
  }

  void replace(size_t index) {
    const VerifyExpectation &expectation = expectations[index];
    if (expectation.severity != languages::noDiagnostics &&
        llvm::none_of(needs, [&](const ExpectationEditsOfRunLine &each) {
          return each.replacements.contains(index);
        }))
      return;
    Runs indifferent;
    std::vector<std::pair<ExpectedCommentReplacement, Runs>> groups =
        groupNeeds(index, indifferent);
    for (const auto &[need, runs] : groups)
      if (!need.doubt.empty())
        changes.forced.insert({expectation.commentLine,
                               fmt::format("{} is unmet, since {}",
                                           expectation.whole, need.doubt)});
    auto common = llvm::find_if(groups, [&](const auto &group) {
      return groups.size() == 1 || servesAll(group.first, groups);
    });
    if (groups.empty() ||
        (expectation.severity == languages::noDiagnostics &&
         common != groups.end() && common->first.doubt.empty()))
      return;

    std::vector<ExpectationToWrite> &written = changes.replaced[index];
    if (common != groups.end()) {
      for (const ExpectedDiagnosticFields &wording : common->first.wordings)
        written.push_back({expectation.prefix.str(), wording});
      return;
    }
    for (const auto &[need, runs] : groups) {
      std::vector<std::string> prefixes =
          findPrefixes(runs, indifferent, expectation.prefix);
      if (prefixes.empty() && !need.wordings.empty())
        addObstacle(
            expectation.commentLine, runs,
            fmt::format("the RUN lines now differ on {}", expectation.whole));
      for (const std::string &prefix : prefixes)
        for (const ExpectedDiagnosticFields &wording : need.wordings)
          written.push_back({prefix, wording});
    }
  }

  void addObstacle(unsigned line, const Runs &runs, StringRef what) {
    changes.obstacles.push_back(
        makeError(ErrorCode::PrefixConflict, line,
                  "cannot mend: {}, and no prefix is read by just {}", what,
                  describeRuns(runs))
            .withHint("{}",
                      verdicts.front().call.verifier == lit::VerifierKind::Clang
                          ? "add a prefix there, as in -verify=expected,new"
                          : ""));
  }

  /// The RUN lines outside `runs`, if they may skip `line` because of an `#if`
  /// or `split-file`. The next run of the test shows whether they do.
  Runs mayNotSee(unsigned line, const Runs &runs) const {
    Runs others;
    if (isConditional(text, line) || StringRef(text).contains("split-file"))
      for (size_t run = 0; run < verdicts.size(); ++run)
        if (!runs.contains(run))
          others.insert(run);
    return others;
  }

  void addNewExpectation(const EmittedDiagnostic &emitted, unsigned count,
                         const Runs &runs) {
    bool isInTest = emitted.place.otherFile.empty() && emitted.place.line != 0;
    unsigned parent =
        emitted.parent.otherFile.empty() ? emitted.parent.line : 0;
    unsigned anchor = isInTest ? emitted.place.line : parent;
    std::string description =
        fmt::format("this {} is new: {}", emitted.severity, emitted.message);
    changes.forced.insert({anchor, description});

    std::vector<std::string> prefixes = findPrefixes(runs, {}, "expected");
    // If no `-verify` prefix belongs to exactly these RUN lines, allow one that
    // others share, provided that an `#if` or `split-file` may hide the comment
    // from them. For a note, also try the line of its error, which perhaps only
    // the RUN lines that report the error can see.
    for (unsigned line : {anchor, parent})
      if (prefixes.empty() && line != 0) {
        prefixes = findPrefixes(runs, mayNotSee(line, runs), "expected");
        anchor = prefixes.empty() ? anchor : line;
      }
    ExpectedDiagnosticFields wording{
        emitted.severity,
        textForMessage(emitted.message, verdicts[*runs.begin()].privatePaths),
        /*isRegex=*/false, emitted.place, count};
    if (emitted.isFatal)
      changes.obstacles.push_back(makeError(
          ErrorCode::ToolFailed, anchor == 0 ? wholeFile : anchor,
          "cannot mend: a new fatal error hides all later diagnostics: {}",
          emitted.message));
    else if (anchor == 0 || emitted.place.line == 0 || wording.text.empty())
      changes.obstacles.push_back(
          makeError(ErrorCode::CheckFails, verdicts[*runs.begin()].runLine,
                    "cannot mend: no line of the test has caused it, but {}",
                    description));
    else if (prefixes.empty())
      addObstacle(anchor, runs, description);
    for (const std::string &prefix : prefixes)
      changes.added.push_back({{prefix, wording}, anchor});
  }

  void addNewExpectations() {
    using Key = std::tuple<DiagnosticSourceLine, std::string, std::string>;
    auto keyOf = [](const EmittedDiagnostic &emitted) {
      return Key(emitted.place, emitted.severity, emitted.message);
    };
    // For each new diagnostic, count how many times each RUN line reports it.
    std::vector<const EmittedDiagnostic *> order;
    std::map<Key, std::map<size_t, unsigned>> counts;
    for (auto [run, need] : llvm::enumerate(needs))
      for (const EmittedDiagnostic &emitted : need.additions) {
        if (!counts.contains(keyOf(emitted)))
          order.push_back(&emitted);
        ++counts[keyOf(emitted)][run];
      }
    for (const EmittedDiagnostic *emitted : order) {
      std::map<unsigned, Runs> runsByCount;
      for (auto [run, count] : counts[keyOf(*emitted)])
        runsByCount[count].insert(run);
      for (const auto &[count, runs] : runsByCount)
        addNewExpectation(*emitted, count, runs);
    }
  }

  /// Adds `expected-no-diagnostics` for the RUN lines that expect nothing,
  /// since clang requires it.
  void addMissingNoDiagnostics() {
    Runs silent;
    for (auto [run, verdict] : llvm::enumerate(verdicts))
      if (verdict.lacksDirectives && verdict.unexpected.empty())
        silent.insert(run);
    if (silent.empty())
      return;
    constexpr StringLiteral description = "no diagnostic is expected any more";
    unsigned line = verdicts.back().runLine;
    changes.forced.insert(
        {verdicts[*silent.begin()].runLine, description.str()});
    std::vector<std::string> prefixes = findPrefixes(silent, {}, "expected");
    if (prefixes.empty())
      addObstacle(line, silent, description);
    for (const std::string &prefix : prefixes)
      changes.added.push_back(
          {{prefix, {languages::noDiagnostics.str()}}, line});
  }

  ArrayRef<DiagnosticsOfVerifyRun> verdicts;
  ArrayRef<VerifyExpectation> expectations;
  StringRef text;
  /// The RUN lines that read each prefix.
  llvm::MapVector<StringRef, Runs> readers;
  /// The edits to `expected-*` comments that each RUN line needs, in the order
  /// of `verdicts`.
  std::vector<ExpectationEditsOfRunLine> needs;
  ExpectationChanges changes;
};

} // namespace

Expected<ExpectationChanges>
findChanges(ArrayRef<DiagnosticsOfVerifyRun> verdicts,
            ArrayRef<VerifyExpectation> expectations, StringRef text) {
  return ExpectationChangeFinder(verdicts, expectations, text).run();
}

} // namespace recheck::edits::verifying
