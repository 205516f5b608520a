#include "recheck/languages/Language.h"

namespace recheck::languages {

StringRef Language::comment(StringRef path) const {
  if (path.ends_with(".mir") || path.ends_with(".txt"))
    return "#";
  return path.ends_with(".s") ? "//" : ";";
}

} // namespace recheck::languages
