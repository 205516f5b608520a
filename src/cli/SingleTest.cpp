#include "SingleTest.h"

#include "recheck/kinds/Kinds.h"

#include "llvm/Support/Threading.h"

namespace recheck::cli {

Error withEnvironmentOf(
    const std::string &path, config::CommandLineSettings flags,
    function_ref<Error(const engine::TestEnvironment &)> work) {
  std::chrono::seconds timeout = flags.timeout;
  exec::ProcessExecutor executor;
  config::SettingsResolver resolver(std::move(flags), kinds::allKinds(),
                                    executor);
  for (const Diagnostic &note :
       resolver.consultLit({config::PossibleTestFile{path}}).notes)
    llvm::errs() << formatDiagnostic(note, path);
  Expected<const engine::SuiteSettings *> settings = resolver.settingsFor(path);
  if (!settings)
    return settings.takeError();

  WorkerPool pool(llvm::hardware_concurrency().compute_thread_count());
  filecheck::Matcher matcher(timeout);
  auto environmentWith = [&](const engine::SuiteSettings &chosen) {
    return engine::TestEnvironment{kinds::allKinds(), chosen, executor, pool,
                                   matcher,           timeout};
  };
  engine::TestEnvironment today = environmentWith(**settings);
  if (!(*settings)->baseline)
    return work(today);
  engine::TestEnvironment baseline = environmentWith(*(*settings)->baseline);
  today.counterpart = &baseline;
  baseline.counterpart = &today;
  return work(today);
}

} // namespace recheck::cli
