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
  /// An empty `line` removes the status.
  void setStatus(StringRef line);

  /// Not for use while other threads say things.
  llvm::raw_ostream &data();
  /// Fails if some of the data did not get out.
  Error flushData();

private:
  bool dataColor;
  bool messageColor;
  std::mutex mutex;
  std::string status;
};

} // namespace recheck::report
