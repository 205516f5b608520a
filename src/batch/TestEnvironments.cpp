#include "TestEnvironments.h"

namespace recheck::batch {

CurrentAndBaselineEnvironments::CurrentAndBaselineEnvironments(
    const engine::TestEnvironment &plain, FileDependencies *dependencies,
    ResultCache *cache, bool usesBaselineTools)
    : dependencies(dependencies), usesBaselineTools(usesBaselineTools) {
  auto environmentWith =
      [&](const engine::SuiteSettings &settings, FileDependencies *files,
          std::optional<exec::FileWatchingExecutor> &watcher) {
        return engine::TestEnvironment{
            plain.catalog,
            settings,
            files != nullptr ? watcher.emplace(plain.executor, *files)
                             : plain.executor,
            plain.pool,
            plain.matcher,
            plain.timeout,
            plain.asScript};
      };
  today.emplace(environmentWith(plain.settings, dependencies, watching));
  if (!plain.settings.baseline)
    return;

  const engine::SuiteSettings &settings = *plain.settings.baseline;
  FileDependencies *files =
      cache != nullptr ? &baselineFiles.emplace(cache->watcher) : nullptr;
  baseline.emplace(environmentWith(settings, files, watchingBaseline));
  today->counterpart = &*baseline;
  baseline->counterpart = &*today;
  // Under `--precommit`, do not take the baseline's outputs from the cache on
  // disk. Their checks get written, and so must be verified by a real run.
  savedOutputs.emplace(files != nullptr && !usesBaselineTools
                           ? std::optional(cache->outputsFor(settings, *files))
                           : std::nullopt);
  (usesBaselineTools ? today : baseline)->savedOutputs = &*savedOutputs;
}

void CurrentAndBaselineEnvironments::addBaselineFiles() const {
  if (dependencies != nullptr && baselineFiles)
    dependencies->add(*baselineFiles);
}

} // namespace recheck::batch
