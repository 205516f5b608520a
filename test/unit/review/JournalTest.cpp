#include "../Expect.h"

#include "recheck/review/Journal.h"
#include "recheck/support/Files.h"

#include "llvm/Support/FileSystem.h"

#include <cstdlib>

using namespace recheck;
using namespace recheck::review;

TEST_CASE("a line that was cut short costs no later decision") {
  ScratchFolder folder = valueOf(ScratchFolder::create());
  REQUIRE_FALSE(llvm::sys::fs::create_directory(folder.path() + "/recheck"));
  REQUIRE(failureOf(writeFile(folder.path() + "/recheck/decisions",
                              "0000000000000001 r\n00ab"))
              .empty());
  setenv("XDG_CACHE_HOME", folder.path().c_str(), /*replace=*/1);
  CHECK(failureOf(DecisionJournal::load().record({2}, ReviewDecision::Accept))
            .empty());
  DecisionJournal journal = DecisionJournal::load();
  unsetenv("XDG_CACHE_HOME");
  CHECK(journal.find(1) == ReviewDecision::Reject);
  CHECK(journal.find(2) == ReviewDecision::Accept);
}
