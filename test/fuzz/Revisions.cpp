// Two versions of a test, with a `@@@` line between them: their changes are
// classified and rendered, as by `recheck report --git`.

#include "Render.h"
#include "recheck/report/UnifiedDiff.h"
#include "report/RevisedTest.h"

namespace recheck {
namespace {

/// The old or the new lines of a patch, by the `sign` that they have.
std::string sideOf(StringRef patch, char sign) {
  std::string text;
  std::vector<StringRef> lines = splitLines(patch);
  for (StringRef line : llvm::drop_begin(lines, 2))
    if (line.front() == sign)
      text += line.drop_front().str() + "\n";
  return text;
}

} // namespace

Error fuzz(StringRef input) {
  StringRef before = consumeSection(input);
  if (std::string patch = report::unifiedDiff("a.ll", before, input);
      !patch.empty() && before.ends_with("\n") && input.ends_with("\n"))
    require(before.size() + sideOf(patch, '+').size() ==
                input.size() + sideOf(patch, '-').size(),
            "a patch accounts for every byte");

  if (std::optional<report::TestRecord> test = report::compareVersions(
          {.path = "a.ll", .before = before.str(), .after = input.str()})) {
    require(before != input || test->changes.empty(),
            "equal versions have no changes");
    render(*test);
  }
  return Error::success();
}

} // namespace recheck
