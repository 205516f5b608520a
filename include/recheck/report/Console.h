// The standard output and error, shared between threads.
#pragma once

#include "recheck/support/Diagnostic.h"

#include <mutex>

namespace recheck::report {

enum class ColorChoice { Auto, Always, Never };

/// Data goes to the standard output and messages to the standard error. On a
/// terminal, a status line stays below the messages.
class Console {
public:
  explicit Console(ColorChoice color);

  bool colorsData() const { return dataColor; }
  bool colorsMessages() const { return messageColor; }
  /// The width of the status line; 0 if there can be none.
  unsigned statusWidth() const;

  void say(StringRef text);
  void complain(Error error, StringRef file);
  /// Shows `line` as the status line. An empty `line` removes the status.
  void setStatus(StringRef line);

  /// The stream for data, which is the standard output. It must not be used
  /// while other threads print messages.
  llvm::raw_ostream &data();
  /// Flushes the standard output. Fails if some of the data could not be
  /// written.
  Error flushData();

private:
  bool dataColor;
  bool messageColor;
  std::mutex mutex;
  std::string status;
};

} // namespace recheck::report
