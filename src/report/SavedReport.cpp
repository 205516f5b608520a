#include "recheck/report/SavedReport.h"

#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringMap.h"

namespace recheck::report {
namespace {

constexpr uint64_t maxResultsSize = uint64_t{2} << 30;

/// Merges saved results files, and notices when they do not cover one whole
/// run, as when a shard is missing.
class SavedResultsMerger {
public:
  explicit SavedResultsMerger(TestRecordCollector &collector)
      : collector(collector) {}

  Error addFile(const std::string &path) {
    Expected<std::string> json = readFile(path, maxResultsSize);
    if (!json)
      return json.takeError();
    Expected<SavedResults> results = parseResults(*json);
    if (!results)
      return results.takeError();
    for (const TestRecord &test : results->tests)
      if (auto known = sources.find(test.path); known != sources.end())
        return makeError(ErrorCode::BadInput, wholeFile, "'{}' is in {} too",
                         test.path, known->second)
            .withHint("name the results of each shard once");
    for (const TestRecord &test : results->tests) {
      sources[test.path] = path;
      collector.add(test);
    }
    written &= results->facts.written;
    range = results->facts.range;
    if (!results->facts.complete)
      incomplete.push_back(path);
    if (const std::optional<batch::Shard> &shard = results->facts.shard)
      shards[shard->count].insert(shard->number);
    return Error::success();
  }

  /// The reasons why the merged results may lack tests, such as a missing
  /// shard.
  std::vector<std::string> gaps() const {
    std::vector<std::string> reasons;
    if (!incomplete.empty())
      reasons.push_back("not all tests are in " + listSome(incomplete));
    for (const auto &[count, numbers] : shards) {
      if (numbers.size() >= count)
        continue;
      unsigned first = 1;
      while (numbers.contains(first))
        ++first;
      reasons.push_back(fmt::format(
          "only {} of {} shards are here; the first missing is {}/{}",
          numbers.size(), count, first, count));
    }
    return reasons;
  }

  bool written = true;
  std::string range;

private:
  TestRecordCollector &collector;
  /// For each test, the results file that it came from.
  llvm::StringMap<std::string> sources;
  std::vector<std::string> incomplete;
  /// For each total number of shards, which of them have been seen: `2/4` adds
  /// 2 under the key 4.
  std::map<unsigned, std::set<unsigned>> shards;
};

} // namespace

Expected<ResultsFileMetadata> addSaved(ArrayRef<std::string> paths,
                                       TestRecordCollector &collector,
                                       Console &console) {
  SavedResultsMerger merger(collector);
  for (const std::string &path : paths)
    if (Error error = merger.addFile(path))
      return locate(std::move(error), wholeFile, path);
  std::vector<std::string> gaps = merger.gaps();
  for (const std::string &gap : gaps)
    console.say(formatDiagnostic(makeWarning(wholeFile, "{}", gap), "recheck",
                                 console.colorsMessages()));
  return ResultsFileMetadata{.written = merger.written,
                             .complete = gaps.empty(),
                             .range = merger.range};
}

} // namespace recheck::report
