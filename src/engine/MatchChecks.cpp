#include "MatchChecks.h"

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

Expected<std::optional<FailedCheck>> matchOne(const Document &document,
                                              StringRef wholeText,
                                              const FileCheckJob &request,
                                              filecheck::Matcher &matcher) {
  StringRef part = request.source->checkedPart();
  ArrayRef<Line> lines = testfile::findPart(document.lines(), part);
  auto isNew = [&](const filecheck::Failure &failure) {
    return failure.line != 0 && lines[failure.line - 1].isAdded();
  };

  std::vector<filecheck::Failure> failures;
  if (Error error =
          matcher
              .match(request.call,
                     part.empty() ? wholeText : StringRef(textOf(lines)),
                     request.input)
              .moveInto(failures))
    return error;
  if (request.mayFail != nullptr)
    std::erase_if(failures, [&](const filecheck::Failure &failure) {
      return failure.line == 0 ||
             request.mayFail->contains(lines[failure.line - 1].number);
    });
  if (failures.empty())
    return std::nullopt;
  // FileCheck stops at a failing old check, which may hide a failing new one.
  // So also match the new checks alone. Ignore errors about malformed checks in
  // that match, since a new check may use a variable that only an old one
  // defines.
  if (llvm::none_of(failures, isNew)) {
    filecheck::CallOptions ours = request.call;
    ours.implicitCheckNot.clear();
    auto hidden = matcher.match(ours, onlyAdded(lines), request.input);
    if (!hidden)
      return hidden.takeError();
    for (filecheck::Failure &failure : *hidden)
      if (!failure.isMalformed)
        failures.push_back(std::move(failure));
  }
  auto failure = llvm::find_if(failures, isNew);
  if (failure == failures.end())
    failure = failures.begin();
  FailedCheck mismatch{&request, std::nullopt, failure->message,
                       isNew(*failure)};
  if (failure->line != 0)
    mismatch.index = &lines[failure->line - 1] - document.lines().begin();
  return mismatch;
}

} // namespace

Expected<std::vector<FailedCheck>> matchChecks(const Document &document,
                                               ArrayRef<FileCheckJob> requests,
                                               const TestEnvironment &env) {
  std::string wholeText = requests.empty() ? "" : textOf(document.lines());
  std::vector<std::optional<FailedCheck>> results(requests.size());
  if (Error error = env.pool.tryEach(results.size(), [&](size_t index) {
        const FileCheckJob &each = requests[index];
        return locate(matchOne(document, wholeText, each, env.matcher)
                          .moveInto(results[index]),
                      each.source->directive.line);
      }))
    return error;
  std::vector<FailedCheck> mismatches;
  for (std::optional<FailedCheck> &result : results)
    if (result)
      mismatches.push_back(std::move(*result));
  return mismatches;
}

} // namespace recheck::engine
