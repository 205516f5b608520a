#include "recheck/edits/Neighbours.h"

#include "recheck/lit/RunPlan.h"
#include "recheck/support/FileDependencies.h"
#include "recheck/support/Files.h"
#include "recheck/support/Words.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace recheck::edits {
namespace {

/// How much of a neighbouring test is read. RUN lines open a test, and the rest
/// of it may be megabytes.
constexpr size_t bytesToRead = 8192;

/// Reads the tool's options and the prefixes of a RUN line. Only the plain form
/// is understood: `tool options | FileCheck options`.
std::optional<merge::RunLineOfNeighbourTest> readRunLine(StringRef text) {
  std::vector<std::string> words = llvm::expectedToOptional(splitWords(text))
                                       .value_or(std::vector<std::string>());
  auto fileCheck = llvm::find(words, "FileCheck");
  if (fileCheck == words.end())
    return std::nullopt;
  std::optional<filecheck::CallOptions> call = llvm::expectedToOptional(
      filecheck::parseCall(std::vector(fileCheck + 1, words.end()),
                           filecheck::OnUnknownOption::PassOver));
  if (!call)
    return std::nullopt;
  return merge::RunLineOfNeighbourTest{
      merge::wordsForOptions(std::vector(words.begin(), fileCheck)),
      call->prefixes};
}

std::vector<merge::RunLineOfNeighbourTest> readTest(StringRef path) {
  std::string start =
      llvm::expectedToOptional(readFileStart(path, bytesToRead)).value_or("");
  if (start.size() == bytesToRead)
    start.resize(start.rfind('\n') + 1);
  std::vector<merge::RunLineOfNeighbourTest> runs;
  if (auto directives = llvm::expectedToOptional(lit::parseDirectives(start)))
    for (const lit::Directive &directive : *directives)
      if (directive.keyword == lit::Directive::Keyword::Run)
        if (std::optional<merge::RunLineOfNeighbourTest> run =
                readRunLine(directive.text))
          runs.push_back(std::move(*run));
  return runs;
}

} // namespace

std::vector<ArrayRef<merge::RunLineOfNeighbourTest>>
NeighbouringTests::of(StringRef path, const engine::TestEnvironment &env) {
  using llvm::sys::path::filename;
  if (FileDependencies *dependencies = env.executor.dependencies())
    dependencies->giveUp("it takes names from the tests beside it");
  std::string folder = llvm::sys::path::parent_path(absolutePath(path)).str();
  std::scoped_lock lock(mutex);
  auto [known, isNew] = folders.try_emplace(folder);
  if (isNew)
    for (const std::string &entry : listFolder(folder))
      if (fs::is_regular_file(entry))
        if (auto runs = readTest(entry); runs.size() > 1)
          known->second[filename(entry).str()] = std::move(runs);
  std::vector<ArrayRef<merge::RunLineOfNeighbourTest>> tests;
  for (const auto &[name, runs] : known->second)
    if (name != filename(path))
      tests.emplace_back(runs);
  return tests;
}

} // namespace recheck::edits
