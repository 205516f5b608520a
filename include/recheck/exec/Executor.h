// All of a test's processes start through an `Executor`, so that they can be
// logged, watched for the cache, or faked in recheck's own unit tests.
#pragma once

#include "recheck/support/Pipeline.h"

#include <mutex>

namespace recheck::exec {

struct PipelineJob {
  /// The programs of a pipeline. Each reads the output of the one before.
  std::vector<ProgramToStart> stages;
  ProcessOptions options;
  /// The commands as a user could type them, and their RUN line. Both are unset
  /// for a job that no test spells out, such as a question to a compiler.
  std::string description;
  unsigned line = 0;
  /// The job is one program that gets the user's terminal, so its output is not
  /// captured.
  bool interactive = false;
  /// The job must start a new process, and not be forked from an already loaded
  /// (warm) tool, whose addresses and libraries it would share. One use is a
  /// rerun that is to show whether the output varies.
  bool needsFreshStart = false;
};

/// Runs pipelines of programs. Safe to share between threads.
class Executor {
public:
  virtual ~Executor() = default;

  /// Runs `job` and waits for it. Failing to start, a limit and an interrupt
  /// are errors; exit statuses are the caller's to judge.
  virtual Expected<PipelineResult> run(const PipelineJob &job) = 0;

  /// Where the cache learns which files a test depends on; null if the result
  /// will not be cached. Code that reads a file for the test must add it there.
  virtual FileDependencies *dependencies() { return nullptr; }

  /// Adds a line for `-v` that is about a RUN line but is no command.
  virtual void log(unsigned /*line*/, StringRef /*text*/) {}
};

/// Starts real processes.
class ProcessExecutor : public Executor {
public:
  Expected<PipelineResult> run(const PipelineJob &job) override;
};

/// An executor that records, for the cache, the files that its jobs use. Only
/// LLVM's tools are watched, since the watch (a seccomp filter) passes to child
/// processes and keeps them from gaining privileges.
class FileWatchingExecutor final : public Executor {
public:
  FileWatchingExecutor(Executor &inner, FileDependencies &files)
      : inner(inner), files(files) {}

  Expected<PipelineResult> run(const PipelineJob &job) override;
  FileDependencies *dependencies() override { return &files; }
  void log(unsigned line, StringRef text) override { inner.log(line, text); }

private:
  Executor &inner;
  FileDependencies &files;
};

/// Passes jobs on to another executor, and logs their commands for `-v`.
class LoggingExecutor final : public Executor {
public:
  explicit LoggingExecutor(Executor &inner) : inner(inner) {}

  Expected<PipelineResult> run(const PipelineJob &job) override;
  FileDependencies *dependencies() override { return inner.dependencies(); }
  void log(unsigned line, StringRef text) override;

  /// The commands that ran, sorted by RUN line so that the order does not
  /// depend on the number of jobs.
  std::vector<std::string> descriptions();

private:
  Executor &inner;
  std::mutex mutex;
  std::vector<std::pair<unsigned, std::string>> entries;
};

} // namespace recheck::exec
