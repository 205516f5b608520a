#include "recheck/batch/ResultCache.h"

#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/Support/Chrono.h"
#include "llvm/Support/FormatVariadic.h"

namespace recheck::batch {
namespace {

std::string digestOfSettings(const engine::SuiteSettings &settings) {
  // The structured bindings name every field, so that a new setting fails to
  // compile here until it is considered for the cache key.
  const auto &[release, toolchain, substitutions, features, hasAllFeatures,
               toolRoles, fileCheckOptions, defaultRun, unsupported, shell,
               ignoredLintRules, baseline] = settings;
  const auto &[isSuite, pipefail, usesBash, executionFolder, nameInLit,
               obstacle, lit, mirrors] = shell;
  std::vector<std::string> parts{
      fmt::format("{} {} {} {} {} {} {}", release, hasAllFeatures, unsupported,
                  isSuite, pipefail, usesBash, lit != nullptr),
      digestOfAll(toolchain->identity()),
      digestOfAll(substitutions.identity()),
      digestOfAll(features),
      digestOfAll(ignoredLintRules),
      fileCheckOptions,
      defaultRun,
      executionFolder,
      nameInLit,
      obstacle,
      baseline ? digestOfSettings(*baseline) : ""};
  for (const auto &[tool, role] : toolRoles)
    llvm::append_values(parts, tool, role);
  return digestOfAll(parts);
}

/// Today's date, for the cache key, if the test may depend on it; else empty.
/// recheck cannot see whether a tool reads the clock. So a test counts as
/// depending on the date if it has the current year, `__DATE__` or `__TIME`.
std::string dateIfMentioned(StringRef test) {
  llvm::sys::TimePoint<> now = std::chrono::system_clock::now();
  std::string today = llvm::formatv("{0:%F}", now);
  return test.contains(StringRef(today).split('-').first) ||
                 containsAny(test, {"__DATE__", "__TIME"})
             ? today
             : "";
}

} // namespace

std::unique_ptr<ResultCache> ResultCache::open(ArrayRef<std::string> options) {
  auto cache = std::make_unique<ResultCache>();
  cache->entries = CacheStore::open("results");
  cache->baselineOutputs = CacheStore::open("baseline");
  if (!cache->entries || !cache->baselineOutputs)
    return nullptr;
  cache->optionsDigest = digestOfAll(options);
  return cache;
}

std::string ResultCache::digestOf(const engine::SuiteSettings &settings) {
  std::scoped_lock lock(mutex);
  std::string &digest = settingsDigests[&settings];
  if (digest.empty())
    digest = digestOfSettings(settings);
  return digest;
}

exec::SavedBaselineOutputs::Cache
ResultCache::outputsFor(const engine::SuiteSettings &settings,
                        FileDependencies &dependencies) {
  return {*baselineOutputs, dependencies, ofTools, digestOf(settings)};
}

ResultCache::Key ResultCache::keyOf(const TestToProcess &test, StringRef bytes,
                                    const engine::SuiteSettings &settings) {
  // The entry's name leaves out the test's text, so that an edited test
  // overwrites its old cache entry.
  std::string name = digestOfAll(
      {optionsDigest, absolutePath("."), test.path, test.pathInGit,
       fmt::format("{} {}", test.named, test.contents.has_value())});
  return {name, digestOfAll({digestOf(settings), support::digestOf(bytes),
                             dateIfMentioned(bytes)})};
}

std::optional<std::string> ResultCache::find(const Key &key) {
  return entries->find(key, watcher.states());
}

Error ResultCache::store(const Key &key, FileDependencies &dependencies,
                         StringRef cachedRecord) {
  dependencies.add(ofTools);
  return entries->store(key, dependencies, cachedRecord);
}

} // namespace recheck::batch
