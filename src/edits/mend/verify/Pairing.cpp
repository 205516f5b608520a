#include "Pairing.h"

#include "Reword.h"
#include "recheck/support/Text.h"

namespace recheck::edits::verifying {
namespace {

/// The share of an expectation's words that a message must keep to count as the
/// same diagnostic, reworded.
constexpr double leastSimilarity = 0.5;
/// How many lines a diagnostic may move without needing `--force`. The same
/// message farther away may well be about something else.
constexpr unsigned farthestMove = 5;

/// One diagnostic that an `expected-*` comment asks for and did not get.
struct UnmetExpectation {
  size_t expectation;
  DiagnosticSourceLine target;
  std::optional<ExpectedDiagnosticFields> wording;
  std::string message;
  std::string doubt;
};

/// An emitted diagnostic that could satisfy an unmet `expected-*` comment, and
/// what the comment would then have to say.
struct DiagnosticPairing {
  size_t vacancy;
  size_t diagnostic;
  ExpectedDiagnosticFields wording;
  double score = 0;
  std::string doubt;
};

ExpectedDiagnosticFields wordingOf(const VerifyExpectation &expectation) {
  return {expectation.severity.str(), expectation.text(),
          expectation.isRegex()};
}

/// Pairs a RUN line's unmet expectations with its unexpected diagnostics.
class UnmetExpectationPairer {
public:
  UnmetExpectationPairer(const DiagnosticsOfVerifyRun &verdict,
                         ArrayRef<VerifyExpectation> expectations,
                         StringRef text)
      : verdict(verdict), expectations(expectations), lines(splitLines(text)),
        candidates(verdict.unexpected) {}

  Expected<ExpectationEditsOfRunLine> run() {
    for (const MissingDiagnostic &unmet : verdict.unmet)
      if (Error error = addVacancy(unmet))
        return error;
    size_t reported = candidates.size();
    addIgnoredDiagnostics();
    std::vector<bool> isTaken = fillVacancies();

    ExpectationEditsOfRunLine needs;
    for (size_t index = 0; index < reported; ++index)
      if (!isTaken[index])
        needs.additions.push_back(candidates[index]);
    for (const UnmetExpectation &vacancy : vacancies)
      if (!needs.replacements.contains(vacancy.expectation))
        needs.replacements[vacancy.expectation] = needOf(vacancy.expectation);
    return needs;
  }

private:
  size_t countVacancies(size_t expectation) const {
    return std::ranges::count(vacancies, expectation,
                              &UnmetExpectation::expectation);
  }

  Error addVacancy(const MissingDiagnostic &unmet) {
    if (!unmet.comment.otherFile.empty())
      return makeError(ErrorCode::CheckFails, verdict.runLine,
                       "cannot mend: the unmet expectation at {}:{} is in "
                       "another file: {}",
                       unmet.comment.otherFile, unmet.comment.line, unmet.text)
          .withHint("other tests may include that file, so edit it by hand");
    for (auto [index, each] : llvm::enumerate(expectations)) {
      bool isMlir = verdict.call.verifier == lit::VerifierKind::Mlir;
      DiagnosticSourceLine target =
          isMlir ? DiagnosticSourceLine{"", each.target} : unmet.target;
      if (each.commentLine != unmet.comment.line || !verdict.reads(each) ||
          each.severity != unmet.severity ||
          StringRef(each.text()).split("\\n").first.split('\n').first !=
              unmet.text ||
          (each.target != 0 && each.target != target.line) ||
          countVacancies(index) >= each.leastCount())
        continue;
      UnmetExpectation &vacancy =
          vacancies.emplace_back(UnmetExpectation{index, target});
      if (!unmet.actualSeverity.empty())
        (vacancy.wording = wordingOf(each))->severity = unmet.actualSeverity;
      return Error::success();
    }
    return makeError(ErrorCode::CheckFails, verdict.runLine,
                     "cannot mend: the compiler misses an expected {} '{}' at "
                     "line {}, but the test has none there",
                     unmet.severity, unmet.text, unmet.comment.line)
        .withHint("a #line directive may have changed the numbers");
  }

  /// Adds to `candidates` the diagnostics that `-verify-ignore-unexpected`
  /// hides. The verifier does not report a reworded diagnostic under that
  /// option.
  void addIgnoredDiagnostics() {
    for (const EmittedDiagnostic &emitted : verdict.all)
      if (llvm::is_contained(verdict.call.ignoredSeverities,
                             emitted.severity) &&
          llvm::none_of(expectations, [&](const VerifyExpectation &each) {
            return each.target == emitted.place.line && verdict.reads(each) &&
                   each.severity == emitted.severity &&
                   each.matches(emitted.message);
          }))
        candidates.push_back(emitted);
  }

  /// Whether a top-level declaration or a test case ends between two lines, or
  /// another expectation is about a line between them.
  bool areApart(unsigned one, unsigned other) const {
    unsigned first = std::min(one, other);
    unsigned last = std::min<size_t>(std::max(one, other), lines.size());
    for (unsigned line = first; line < last; ++line) {
      StringRef text = lines[line - 1];
      StringRef code = text.split("//").first.rtrim();
      if (text.contains("// -----") ||
          (code.ends_with("}") && !isBlank(code.front())))
        return true;
    }
    return llvm::any_of(expectations, [&](const VerifyExpectation &each) {
      return each.target > first && each.target < last &&
             llvm::none_of(
                 vacancies,
                 [&](const UnmetExpectation &vacancy) {
                   return &expectations[vacancy.expectation] == &each;
                 });
    });
  }

  std::optional<DiagnosticPairing> tryPairing(size_t vacancy,
                                              size_t diagnostic) const {
    const VerifyExpectation &expectation =
        expectations[vacancies[vacancy].expectation];
    const DiagnosticSourceLine &target = vacancies[vacancy].target;
    const EmittedDiagnostic &emitted = candidates[diagnostic];
    bool keepsSeverity = emitted.severity == expectation.severity;
    bool keepsLine = target.line == 0 || target == emitted.place;
    if (!keepsSeverity &&
        (emitted.severity == "note" || expectation.severity == "note"))
      return std::nullopt;
    DiagnosticPairing pairing{vacancy, diagnostic, wordingOf(expectation)};
    pairing.wording.severity = emitted.severity;

    if (!keepsLine) {
      if (!keepsSeverity || emitted.place.line == 0 ||
          emitted.place.otherFile != target.otherFile ||
          !expectation.matches(emitted.message))
        return std::nullopt;
      unsigned distance =
          llvm::AbsoluteDifference(target.line, emitted.place.line);
      pairing.wording.target = emitted.place;
      // Score a diagnostic that has moved to another line below any safely
      // reworded one on the expected line.
      pairing.score = leastSimilarity / (1 + distance);
      if (distance > farthestMove)
        pairing.doubt = fmt::format("it has moved by {} lines", distance);
      else if (target.otherFile.empty() &&
               areApart(target.line, emitted.place.line))
        pairing.doubt = "it is now in another declaration or test case";
      return pairing;
    }

    pairing.score = 1;
    if (!expectation.matches(emitted.message)) {
      RewordedExpectationText reworded =
          reword(expectation.text(), expectation.isRegex(), emitted.message,
                 verdict.privatePaths);
      pairing.score = reworded.similarity;
      if (reworded.similarity < leastSimilarity) {
        if (!keepsSeverity || target.line == 0)
          return std::nullopt;
        reworded.text = textForMessage(emitted.message, verdict.privatePaths);
        pairing.doubt = "the message there is now another: " + emitted.message;
      } else if (reworded.mayMeanOtherwise) {
        pairing.doubt =
            "the message may now mean something else: " + emitted.message;
      } else if (reworded.losesRegex) {
        pairing.doubt = "its regex does not match any more: " + emitted.message;
      }
      pairing.wording.text = reworded.text;
      pairing.wording.isRegex &= StringRef(reworded.text).contains("{{");
    }
    pairing.score += keepsSeverity ? 0.01 : 0;
    return pairing;
  }

  /// Assigns diagnostics to the unmet expectations, the best pairings first.
  /// Returns which of `candidates` are taken.
  std::vector<bool> fillVacancies() {
    std::vector<DiagnosticPairing> pairings;
    for (size_t vacancy = 0; vacancy < vacancies.size(); ++vacancy)
      for (size_t diagnostic = 0; diagnostic < candidates.size(); ++diagnostic)
        if (std::optional<DiagnosticPairing> pairing =
                tryPairing(vacancy, diagnostic))
          pairings.push_back(std::move(*pairing));
    std::ranges::stable_sort(
        pairings, {}, [](const DiagnosticPairing &pairing) {
          return std::pair(!pairing.doubt.empty(), -pairing.score);
        });
    std::vector<bool> isTaken(candidates.size());
    for (const DiagnosticPairing &pairing : pairings) {
      UnmetExpectation &vacancy = vacancies[pairing.vacancy];
      if (vacancy.wording || isTaken[pairing.diagnostic])
        continue;
      isTaken[pairing.diagnostic] = true;
      vacancy.wording = pairing.wording;
      vacancy.message = candidates[pairing.diagnostic].message;
      vacancy.doubt = pairing.doubt;
    }
    return isTaken;
  }

  ExpectedCommentReplacement needOf(size_t index) const {
    const VerifyExpectation &expectation = expectations[index];
    ExpectedCommentReplacement need;
    std::map<ExpectedDiagnosticFields, unsigned> counts;
    unsigned stillMet = expectation.leastCount() - countVacancies(index);
    for (const UnmetExpectation &vacancy : vacancies) {
      if (vacancy.expectation != index)
        continue;
      if (!vacancy.wording)
        need.doubt = stillMet == 0 ? "it is gone" : "it comes less often";
      else
        ++counts[*vacancy.wording];
      need.doubt = need.doubt.empty() ? vacancy.doubt : need.doubt;
      need.messages.push_back(vacancy.message);
    }
    if (stillMet != 0)
      counts[wordingOf(expectation)] += stillMet;
    if (counts.size() > 1 && need.doubt.empty())
      need.doubt = "the diagnostics that it counts now differ from each other";
    for (const auto &[wording, count] : counts) {
      need.wordings.push_back(wording);
      if (count != expectation.leastCount())
        need.wordings.back().count = count;
    }
    return need;
  }

  const DiagnosticsOfVerifyRun &verdict;
  ArrayRef<VerifyExpectation> expectations;
  std::vector<StringRef> lines;
  std::vector<EmittedDiagnostic> candidates;
  std::vector<UnmetExpectation> vacancies;
};

} // namespace

Expected<ExpectationEditsOfRunLine>
findNeeds(const DiagnosticsOfVerifyRun &verdict,
          ArrayRef<VerifyExpectation> expectations, StringRef text) {
  return UnmetExpectationPairer(verdict, expectations, text).run();
}

} // namespace recheck::edits::verifying
