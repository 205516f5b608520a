#include "recheck/support/Spelling.h"

namespace recheck::inline support {

StringRef findNearestSpelling(StringRef word, ArrayRef<StringRef> candidates) {
  StringRef nearest;
  unsigned fewestEdits = (word.size() / 3) + 2;
  for (StringRef candidate : candidates)
    if (unsigned edits =
            word.edit_distance_insensitive(candidate, true, fewestEdits);
        edits < fewestEdits) {
      fewestEdits = edits;
      nearest = candidate;
    }
  return nearest;
}

} // namespace recheck::inline support
