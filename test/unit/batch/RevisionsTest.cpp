#include "../Expect.h"

#include "recheck/batch/FromGit.h"

using namespace recheck;
using namespace std::string_literals;

namespace {

struct OddGit final : exec::Executor {
  Expected<PipelineResult> run(const exec::PipelineJob &job) override {
    bool lists = llvm::is_contained(job.stages.front().arguments, "diff");
    return PipelineResult{lists ? "\0a.ll\0"s : "", "", {ExitStatus()}};
  }
};

} // namespace

TEST_CASE("an empty field in git's listing gives a file without text") {
  OddGit git;
  Strings seen;
  auto use = [&](ArrayRef<batch::FileInTwoRevisions> files) {
    for (const batch::FileInTwoRevisions &file : files)
      seen.push_back(file.path + file.before + file.after);
  };
  CHECK(failureOf(batch::forEachRevised("a..b", {}, git, use)).empty());
  CHECK(seen == Strings{"a.ll"});
}
