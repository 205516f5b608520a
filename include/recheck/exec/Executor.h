// The only way to a process, so that a log, a cache or a test's replay can
// stand in between.
#pragma once

#include "recheck/support/Pipeline.h"

#include <mutex>

namespace recheck::exec {

struct Job {
  /// Each reads the output of the one before.
  std::vector<Process> stages;
  ProcessOptions options;
  /// The commands as a user could type them, and their RUN line. Both are unset
  /// for a job that no test spells out, such as a question to a compiler.
  std::string description;
  unsigned line = 0;
  /// The only stage gets our terminal, so nothing is captured.
  bool interactive = false;
  /// It is to show whether output varies, so it must share nothing with an
  /// earlier run: not even the addresses of a forked program.
  bool needsFreshStart = false;
};

/// Safe to share between threads.
class Executor {
public:
  virtual ~Executor() = default;

  /// Failing to start, a limit and an interrupt are errors; exit statuses are
  /// the caller's to judge.
  virtual Expected<PipelineResult> run(const Job &job) = 0;

  /// If a cache is to keep what comes of the jobs: where it learns of their
  /// files. Whoever looks at a file on their behalf adds that too.
  virtual Footprint *footprint() { return nullptr; }

  /// For `-v`: something about a RUN line that is no job.
  virtual void log(unsigned /*line*/, std::string /*text*/) {}
};

/// Starts real processes.
class ProcessExecutor : public Executor {
public:
  Expected<PipelineResult> run(const Job &job) override;
};

/// Has the files of its jobs added to a footprint. Only LLVM's tools are
/// watched, since a watch is inherited and takes away the right to gain
/// privileges.
class WatchingExecutor final : public Executor {
public:
  WatchingExecutor(Executor &inner, Footprint &files)
      : inner(inner), files(files) {}

  Expected<PipelineResult> run(const Job &job) override;
  Footprint *footprint() override { return &files; }

private:
  Executor &inner;
  Footprint &files;
};

/// Notes the jobs that pass through it.
class LoggingExecutor final : public Executor {
public:
  explicit LoggingExecutor(Executor &inner) : inner(inner) {}

  Expected<PipelineResult> run(const Job &job) override;
  Footprint *footprint() override { return inner.footprint(); }
  void log(unsigned line, std::string text) override;

  /// By RUN line, so that the order does not depend on the number of jobs.
  std::vector<std::string> descriptions();

private:
  Executor &inner;
  std::mutex mutex;
  std::vector<std::pair<unsigned, std::string>> entries;
};

} // namespace recheck::exec
