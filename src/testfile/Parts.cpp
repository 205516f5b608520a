#include "recheck/testfile/Parts.h"

#include <optional>

namespace recheck::testfile {

std::optional<StringRef> partStartedBy(StringRef line) {
  line = line.substr(line.starts_with("//") ? 2 : 1);
  if (!line.consume_front("--- "))
    return std::nullopt;
  return line.trim();
}

ArrayRef<Line> findPart(ArrayRef<Line> lines, StringRef name) {
  if (name.empty())
    return lines;
  lines = lines.drop_until(
      [&](const Line &line) { return partStartedBy(line.text) == name; });
  if (lines.empty())
    return {};
  return lines.drop_front().take_until(
      [](const Line &line) { return partStartedBy(line.text).has_value(); });
}

} // namespace recheck::testfile
