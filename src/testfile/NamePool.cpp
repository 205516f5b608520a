#include "recheck/testfile/NamePool.h"

#include "recheck/lit/Directives.h"

namespace recheck::testfile {

bool CaptureNamePool::take(StringRef name) {
  // lit finds its keywords even at the end of a word, as in `PRERUN:`.
  return !prefixes.contains(name) && name != "COM" &&
         !lit::endsInKeyword(name) && taken.insert(name).second;
}

std::string CaptureNamePool::takeNumbered(StringRef stem, StringRef separator) {
  std::string name = stem.str();
  unsigned &number =
      lastNumbers.try_emplace(stem, separator.empty() ? 1 : 0).first->second;
  while (!take(name))
    name = fmt::format("{}{}{}", stem, separator, ++number);
  return name;
}

} // namespace recheck::testfile
