#include "Verify.h"

#include "recheck/testfile/Parts.h"
#include "recheck/testfile/TestFile.h"

namespace recheck::engine {
namespace {

std::string onlyAdded(ArrayRef<Line> lines) {
  std::string text;
  for (const Line &line : lines)
    text.append(line.isAdded() ? StringRef(line.text) : "").push_back('\n');
  return text;
}

Expected<std::optional<Mismatch>> verifyOne(const Document &document,
                                            StringRef wholeText,
                                            const Verification &verification,
                                            filecheck::Matcher &matcher) {
  StringRef part = verification.source->checkedPart();
  ArrayRef<Line> lines = testfile::findPart(document.lines(), part);
  auto isNew = [&](const filecheck::Failure &failure) {
    return failure.line != 0 && lines[failure.line - 1].isAdded();
  };

  std::vector<filecheck::Failure> failures;
  if (Error error =
          matcher
              .match(verification.call,
                     part.empty() ? wholeText : StringRef(textOf(lines)),
                     verification.input)
              .moveInto(failures))
    return error;
  if (verification.mayFail != nullptr)
    std::erase_if(failures, [&](const filecheck::Failure &failure) {
      return failure.line == 0 ||
             verification.mayFail->contains(lines[failure.line - 1].number);
    });
  if (failures.empty())
    return std::nullopt;
  // An old check that fails can hide a new one behind it. Without the old ones,
  // though, a new check may lack a variable, or the line that it must follow.
  if (llvm::none_of(failures, isNew)) {
    filecheck::Call ours = verification.call;
    ours.implicitCheckNot.clear();
    auto hidden = matcher.match(ours, onlyAdded(lines), verification.input);
    if (!hidden)
      return hidden.takeError();
    for (filecheck::Failure &failure : *hidden)
      if (!failure.isMalformed)
        failures.push_back(std::move(failure));
  }
  auto failure = llvm::find_if(failures, isNew);
  if (failure == failures.end())
    failure = failures.begin();
  Mismatch mismatch{&verification, std::nullopt, failure->message,
                    isNew(*failure)};
  if (failure->line != 0)
    mismatch.index = &lines[failure->line - 1] - document.lines().begin();
  return mismatch;
}

} // namespace

Expected<std::vector<Mismatch>> verify(const Document &document,
                                       ArrayRef<Verification> verifications,
                                       const Workbench &bench) {
  std::string wholeText = verifications.empty() ? "" : textOf(document.lines());
  std::vector<std::optional<Mismatch>> results(verifications.size());
  if (Error error = bench.pool.tryEach(results.size(), [&](size_t index) {
        const Verification &each = verifications[index];
        return locate(verifyOne(document, wholeText, each, bench.matcher)
                          .moveInto(results[index]),
                      each.source->directive.line);
      }))
    return error;
  std::vector<Mismatch> mismatches;
  for (std::optional<Mismatch> &result : results)
    if (result)
      mismatches.push_back(std::move(*result));
  return mismatches;
}

} // namespace recheck::engine
