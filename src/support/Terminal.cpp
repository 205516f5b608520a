#include "recheck/support/Terminal.h"

#include "recheck/support/Format.h"

#include "llvm/Support/raw_ostream.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace recheck::inline support {
namespace {

using Color = llvm::raw_ostream::Colors;

/// The terminal colour of `style`, and whether it is bold.
std::pair<Color, bool> lookOf(TerminalStyle style) {
  switch (style) {
  case TerminalStyle::Bold:
    return {Color::SAVEDCOLOR, true};
  case TerminalStyle::Note:
    return {Color::CYAN, true};
  case TerminalStyle::Warning:
    return {Color::MAGENTA, true};
  case TerminalStyle::Error:
    return {Color::RED, true};
  case TerminalStyle::Removed:
  case TerminalStyle::RemovedPart:
    return {Color::RED, false};
  case TerminalStyle::Added:
  case TerminalStyle::AddedPart:
    return {Color::GREEN, false};
  case TerminalStyle::Position:
    return {Color::CYAN, false};
  }
  llvm_unreachable("every style has a look");
}

} // namespace

std::string paint(StringRef text, TerminalStyle style, bool color) {
  std::string painted;
  llvm::raw_string_ostream out(painted);
  out.enable_colors(color);
  auto [shade, bold] = lookOf(style);
  out.changeColor(shade, bold);
  if (style == TerminalStyle::RemovedPart || style == TerminalStyle::AddedPart)
    out.reverseColor();
  (out << text).resetColor();
  return painted;
}

std::string printable(StringRef text, StringRef kept) {
  std::string result;
  unsigned char previous = 0;
  for (unsigned char c : text) {
    // Also escape U+0080 to U+009F, which are control characters too.
    if (previous == 0xC2 && c >= 0x80 && c <= 0x9F)
      result.replace(result.size() - 1, 1, fmt::format("\\C2\\{:02X}", c));
    else if ((c < ' ' || c == 0x7F) && !kept.contains(static_cast<char>(c)))
      result += fmt::format("\\{:02X}", c);
    else
      result += static_cast<char>(c);
    previous = c;
  }
  return result;
}

// Ask the terminal for its width. LLVM's own function reads only `COLUMNS`,
// which shells do not export.
unsigned terminalColumns() {
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return size.ws_col > 1 ? size.ws_col : 80;
}

} // namespace recheck::inline support
