// Any text is read for expectations, which are then reworded and rewritten.

#include "Fuzz.h"

#include "edits/mend/verify/Reword.h"
#include "edits/mend/verify/Rewrite.h"
#include "recheck/testfile/TestFile.h"

namespace recheck {

Error fuzz(StringRef input) {
  using namespace edits::verifying;
  Lines lines = testfile::TestFile(input).lines();
  std::string text = testfile::textOf(lines);
  for (lit::VerifierKind verifier :
       {lit::VerifierKind::Clang, lit::VerifierKind::Mlir}) {
    std::vector<VerifyExpectation> all =
        languages::findExpectations(text, verifier);
    ExpectationChanges changes;
    for (auto [index, each] : llvm::enumerate(all)) {
      require(each.commentLine != 0 && each.commentLine <= lines.size() &&
                  each.whole.begin() >= each.comment.begin() &&
                  each.whole.end() <= each.comment.end(),
              "an expectation lies within its comment");
      std::string message = all.front().text();
      RewordedExpectationText reworded =
          reword(each.text(), /*isRegex=*/false, message, {});
      require(StringRef(message).contains(reworded.text),
              "a reworded text is a part of the message");
      if (index % 3 == 0)
        changes.replaced[index];
      else if (index % 3 == 1)
        changes.added.push_back(
            {{"expected",
              {"note", "new", false, DiagnosticSourceLine{"", 1}, 1}},
             each.commentLine});
    }
    require(testfile::textOf(rewriteExpectations(text, all, {}, verifier)) ==
                text,
            "no change leaves the text as it is");
    Lines rewritten = rewriteExpectations(text, all, changes, verifier);
    languages::keepExpectationTargets(rewritten, lines.size(), verifier);
  }
  return Error::success();
}

} // namespace recheck
