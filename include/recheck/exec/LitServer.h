// Talks to a lit process that is started once and kept for all tests. The
// Python code that answers inside lit is in scripts/install/recheck_suite/.
#pragma once

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"

#include "llvm/Support/JSON.h"

#include <chrono>
#include <mutex>

namespace recheck::inline support {
class Coprocess;
} // namespace recheck::inline support

namespace recheck::exec {

/// Which lit to ask, and where it may look. All paths are absolute.
struct LitInvocation {
  std::string program;
  /// The folders of `--llvm-bin`, which come first on lit's own `PATH`.
  std::vector<std::string> toolFolders;
  /// The programs in `toolFolders` also replace those that the suite names by a
  /// full path.
  bool prefersToolFolders = false;
  /// Folders that have a `lit.site.cfg.py`.
  std::vector<std::string> sites;
  /// Build folders, which may have a `lit.site.cfg.py` somewhere below.
  std::vector<std::string> builds;
  /// The values of lit's `--param`.
  std::vector<std::string> parameters;
  /// lit is running already and has started recheck, as under
  /// `lit --update-tests`. `program` is then not a program to start, but the
  /// folder in which that lit takes requests.
  bool isRunning = false;

  auto operator<=>(const LitInvocation &) const = default;
};

/// A request to the running lit, as fields of the form `key=value`. A key may
/// repeat.
class LitRequest {
public:
  explicit LitRequest(StringRef action) { add("action", action.str()); }

  LitRequest &add(StringRef key, ArrayRef<std::string> values);
  const std::string &bytes() const { return fields; }

private:
  std::string fields;
};

/// Sends requests to a running lit. Safe to share between threads.
class LitServer {
public:
  /// Does not start lit yet; the first request does.
  explicit LitServer(LitInvocation call);
  ~LitServer();

  Expected<llvm::json::Object> ask(LitRequest request,
                                   std::chrono::seconds timeout);

  const std::string &program() const { return litCall.program; }
  const LitInvocation &call() const { return litCall; }

private:
  Error start();

  LitInvocation litCall;
  std::once_flag started;
  Diagnostics failureToStart;
  std::optional<ScratchFolder> folder;
  std::unique_ptr<Coprocess> process;
};

/// The bytes of a string in an answer; empty if `value` is null or no string.
std::string textOf(const llvm::json::Value *value);
/// The strings of an array in lit's answer.
std::vector<std::string> textsOf(const llvm::json::Value *value);

} // namespace recheck::exec
