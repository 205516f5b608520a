#include "Traces.h"

namespace recheck::edits {
namespace {

constexpr unsigned maxTries = 100;

/// The text of a check file that has only `checks`. Blank lines keep each check
/// at the line number that it has in `document`.
std::string checkFileOf(const testfile::Document &document,
                        ArrayRef<const testfile::Check *> checks) {
  std::string text;
  size_t index = 0;
  for (const testfile::Check *check : checks) {
    text.append(check->index - std::exchange(index, check->index), '\n');
    text += document.lines()[index].text;
  }
  return text + "\n";
}

std::vector<const testfile::Check *>
checksSeen(const testfile::Document &document,
           const engine::GeneratedRunLine &run) {
  std::vector<const testfile::Check *> checks = document.checksOf(run.prefixes);
  if (!run.source->checkedPart().empty())
    std::erase_if(checks, [&](const testfile::Check *check) {
      return check->owner->unit.part != run.part;
    });
  return checks;
}

filecheck::CallOptions callOf(const engine::GeneratedRunLine &run) {
  filecheck::CallOptions call = run.source->check;
  call.implicitCheckNot.clear();
  return call;
}

} // namespace

Expected<OldCheckMatches>
traceOldChecks(const engine::GeneratedRunLine &run,
               const engine::TestWithOutputs &observed) {
  std::vector<const testfile::Check *> checks =
      checksSeen(observed.document, run);
  OldCheckMatches result;
  std::vector<filecheck::MatchedLines> hits;
  for (unsigned tries = 0;; ++tries) {
    hits.clear();
    std::vector<filecheck::Failure> failures;
    if (Error error =
            observed.env.matcher
                .trace(callOf(run), checkFileOf(observed.document, checks),
                       run.actualOutput->text, hits)
                .moveInto(failures))
      return error;
    size_t known = result.failures.size();
    for (const filecheck::Failure &failure : failures)
      if (failure.line != 0)
        result.failures.emplace(failure.line, failure.message);
    result.isIncomplete =
        result.failures.size() == known ? !failures.empty() : tries == maxTries;
    if (result.failures.size() == known || result.isIncomplete)
      break;
    bool dropping = false;
    std::erase_if(checks, [&](const testfile::Check *check) {
      return dropping = result.failures.contains(check->index + 1) ||
                        (dropping && check->continues());
    });
  }
  // A `-COUNT` matches several times, so its range runs from the first match to
  // the last.
  for (const filecheck::MatchedLines &hit : hits)
    result.hits.try_emplace(hit.check, hit).first->second.last = hit.last;
  return result;
}

Expected<std::vector<NewCheckMatch>>
traceNewChecks(const engine::GeneratedRunLine &run,
               const testfile::Document &draft,
               const engine::TestEnvironment &env) {
  std::vector<const testfile::Check *> checks = checksSeen(draft, run);
  std::erase_if(checks, [&](const testfile::Check *check) {
    return !draft.lines()[check->index].isAdded() ||
           check->owner->role == LineOwner::Role::Footer;
  });
  std::vector<filecheck::MatchedLines> hits;
  if (Error error = env.matcher
                        .trace(callOf(run), checkFileOf(draft, checks),
                               run.actualOutput->text, hits)
                        .takeError())
    return error;
  std::ranges::stable_sort(hits, {}, &filecheck::MatchedLines::check);
  std::vector<NewCheckMatch> found;
  for (const filecheck::MatchedLines &hit : hits)
    found.push_back(
        {hit.last, *std::ranges::lower_bound(checks, hit.check - 1, {},
                                             &testfile::Check::index)});
  return found;
}

} // namespace recheck::edits
