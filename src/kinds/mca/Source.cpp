#include "recheck/kinds/mca/Source.h"

#include "recheck/testfile/Header.h"

namespace recheck::mca {

bool reservesPrefix(const Line &line, const CheckLine &check) {
  return check.suffix == "NOT" && StringRef(line.text).starts_with("#");
}

Lines tidySource(ArrayRef<Line> lines, const PrefixSet &prefixes) {
  Lines kept;
  PrefixSet reserved;
  auto endsInBlank = [&] { return !kept.empty() && kept.back().text.empty(); };
  for (const Line &line : lines) {
    std::optional<CheckLine> check = parseCheckLine(line.text);
    if (check && reservesPrefix(line, *check))
      reserved.insert(check->prefix);
    if (check && prefixes.contains(check->prefix) &&
        !reserved.contains(check->prefix))
      continue;
    StringRef text = StringRef(line.text).ltrim();
    if (text != ";" && text != ";." && (!text.empty() || !endsInBlank()))
      kept.push_back({(text.size() < line.text.size() ? "  " : "") + text.str(),
                      line.number});
  }
  // The script writes no footer, so any that is here is ours to renew.
  removeFooter(kept);
  if (endsInBlank())
    kept.pop_back();
  return kept;
}

} // namespace recheck::mca
