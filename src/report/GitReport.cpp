#include "recheck/report/GitReport.h"

#include "RevisedTest.h"

namespace recheck::report {

Expected<ResultsFileMetadata>
addRevised(StringRef range, ArrayRef<std::string> paths,
           TestRecordCollector &collector, exec::Executor &executor,
           WorkerPool &pool, std::optional<McaTools> tools) {
  std::mutex mutex;
  auto compare = [&](ArrayRef<batch::FileInTwoRevisions> files) {
    pool.forEach(files.size(), [&](size_t index) {
      if (std::optional<TestRecord> test =
              compareVersions(files[index], tools)) {
        std::scoped_lock lock(mutex);
        collector.add(*test);
      }
    });
  };
  if (Error error = batch::forEachRevised(range, paths, executor, compare))
    return error;
  return ResultsFileMetadata{.range = range.str()};
}

} // namespace recheck::report
