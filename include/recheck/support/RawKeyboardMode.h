#pragma once

#include <memory>
#include <optional>

namespace recheck::inline support {

/// Whether the standard input and output are both a terminal.
bool hasTerminal();

/// While this object lives, the terminal passes on each key at once and echoes
/// none.
class RawKeyboardMode {
public:
  RawKeyboardMode();
  RawKeyboardMode(const RawKeyboardMode &) = delete;
  ~RawKeyboardMode();

  /// Waits for a key, ignoring Enter, blanks and keys such as the arrows. Gives
  /// nothing for Ctrl-C, Ctrl-D, the end of the input or an interrupt signal,
  /// which is then no longer pending.
  std::optional<char> readKey();

private:
  struct Settings;
  std::unique_ptr<Settings> saved;
};

} // namespace recheck::inline support
