// Mending a check file, with no RUN line in the way.
//
// An input is the check file and then, below a `@@@` line for each call of
// FileCheck, a line of its arguments and what it reads. What it read with the
// baseline's compiler may follow, below a `===` line.

#include "Fuzz.h"
#include "edits/mend/MendChecks.h"
#include "recheck/filecheck/Directive.h"
#include "recheck/support/Words.h"
#include "recheck/testfile/TestFile.h"

namespace recheck {
namespace {

using edits::mending::FileCheckCallWithInput;
using edits::mending::MendedChecks;

/// The letters and digits outside checks. Comment markers come and go with
/// them.
std::string sourceOf(ArrayRef<Line> lines,
                     ArrayRef<FileCheckCallWithInput> outputs) {
  std::string source;
  for (const Line &line : lines) {
    StringRef code = line.text;
    for (const FileCheckCallWithInput &output : outputs)
      if (auto check = filecheck::findDirective(
              line.text, PrefixSet(llvm::from_range, output.call.prefixes),
              output.call.commentPrefixes))
        code = code.take_front(check->prefix.begin() - code.begin());
    llvm::copy_if(code, std::back_inserter(source), isWordChar);
  }
  return source;
}

} // namespace

Error fuzz(StringRef input) {
  filecheck::Matcher matcher(timeForMatches(input));
  bool countsLines = input.contains("@LINE");
  Lines lines = testfile::TestFile(consumeSection(input)).lines();
  std::vector<FileCheckCallWithInput> outputs;
  while (!input.empty()) {
    StringRef section = consumeSection(input);
    Expected<std::vector<std::string>> words = splitWords(consumeLine(section));
    if (!words)
      return words.takeError();
    Expected<filecheck::CallOptions> call = filecheck::parseCall(*words);
    if (!call)
      return call.takeError();
    auto [today, baseline] = section.split("===\n");
    outputs.push_back({std::move(*call), today});
    if (!baseline.empty())
      outputs.back().baseline = baseline;
  }

  Expected<std::optional<MendedChecks>> mended =
      mendChecks(lines, outputs, matcher);
  if (!mended || !*mended)
    return mended.takeError();
  const Lines &result = (*mended)->lines;
  require(sourceOf(lines, outputs) == sourceOf(result, outputs),
          "only checks are edited");
  // Line numbers are settled by further rounds.
  if (countsLines)
    return Error::success();
  for (const FileCheckCallWithInput &output : outputs) {
    auto failures =
        matcher.match(output.call, testfile::textOf(result), output.input);
    if (!failures)
      return failures.takeError();
    require(failures->empty(), "mended checks pass");
  }
  return Error::success();
}

} // namespace recheck
