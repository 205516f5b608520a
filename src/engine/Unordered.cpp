#include "recheck/engine/Unordered.h"

#include "recheck/engine/Baseline.h"
#include "recheck/engine/Planning.h"
#include "recheck/formats/MachineSpecifics.h"
#include "recheck/support/Text.h"

namespace recheck::engine {
namespace {

/// The lines of `output`, without the paths and addresses that differ between
/// runs anyway.
std::vector<std::string> comparableLines(StringRef output) {
  std::vector<std::string> lines;
  for (StringRef line : splitLines(output))
    lines.push_back(formats::withoutMachineSpecifics(line));
  return lines;
}

} // namespace

OutputWithUnorderedLines compareOrder(ArrayRef<std::string> outputs) {
  std::vector<std::string> first = comparableLines(outputs.front());
  // For each line index: whether some run has other lines above that index than
  // the first run has, order aside. Such an index lies inside a stretch of
  // lines whose order varies.
  std::vector<bool> isInsideStretch(first.size() + 1);
  for (StringRef output : outputs.drop_front()) {
    std::vector<std::string> other = comparableLines(output);
    if (other.size() != first.size())
      return {outputs.front()};
    llvm::StringMap<int> surplus;
    for (size_t index = 0; index < first.size(); ++index) {
      for (auto [line, change] :
           {std::pair(&first[index], 1), std::pair(&other[index], -1)}) {
        surplus[*line] += change;
        if (surplus[*line] == 0)
          surplus.erase(*line);
      }
      if (!surplus.empty())
        isInsideStretch[index + 1] = true;
    }
  }
  if (isInsideStretch.back() || !llvm::is_contained(isInsideStretch, true))
    return {outputs.front()};

  std::vector<std::pair<std::string, StringRef>> lines;
  for (auto [key, line] : llvm::zip_equal(first, splitLines(outputs.front())))
    lines.emplace_back(key, line);
  OutputWithUnorderedLines result;
  for (size_t begin = 0, end = 1; begin < lines.size(); begin = end++) {
    while (isInsideStretch[end])
      ++end;
    llvm::MutableArrayRef stretch(lines.data() + begin, end - begin);
    llvm::sort(stretch);
    for (StringRef line : llvm::make_second_range(stretch)) {
      result.text += line.str() + "\n";
      result.isUnordered.push_back(stretch.size() > 1);
    }
  }
  return result;
}

Expected<std::vector<OutputWithUnorderedLines>>
findUnorderedOutput(const TestVersion &test, const exec::Runner &runner,
                    ArrayRef<const lit::CheckCall *> calls, size_t furtherRuns,
                    const TestEnvironment &env) {
  std::vector<std::vector<std::string>> outputs;
  for (const lit::CheckCall *call : calls)
    outputs.emplace_back(furtherRuns + 1, runner.outputOf(*call)->text);
  if (Error error = env.pool.tryEach(furtherRuns, [&](size_t index) -> Error {
        auto again = runTest({test.path, test.text, test.named,
                              /*isOnDisk=*/false, /*variant=*/1},
                             env);
        if (!again)
          return again.takeError();
        (*again)->runAll();
        for (auto [call, ofCall] : llvm::zip_equal(calls, outputs))
          if (const exec::OutputForFileCheck *output =
                  findSameCall(*call, runner, **again))
            ofCall[index + 1] = output->text;
        return Error::success();
      }))
    return error;
  std::vector<OutputWithUnorderedLines> results;
  for (ArrayRef<std::string> ofCall : outputs)
    results.push_back(compareOrder(ofCall));
  return results;
}

} // namespace recheck::engine
