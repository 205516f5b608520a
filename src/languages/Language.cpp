#include "recheck/languages/Language.h"

#include "recheck/languages/assembly/Statements.h"

namespace recheck::languages {

StringRef TestLanguage::comment(StringRef path) const {
  if (path.ends_with(".mir") || path.ends_with(".txt"))
    return "#";
  return holdsAssembly(path) ? "//" : ";";
}

} // namespace recheck::languages
