// Whether a line is the one that a check was written for. A check that may
// match anywhere has nothing but its text to show that, and when its line is
// gone, some other line is usually a little like it.
#pragma once

#include "Align.h"

namespace recheck::edits::mending {

/// What the checks around an edited one leave for it.
struct Room {
  /// The lines with text that no check has.
  size_t freeLines = 0;
  /// Whether one of them has `word`.
  function_ref<bool(StringRef word)> hasWord;
};

/// `query` is that of `step`, which is edited.
bool isConvincing(const Step &step, const Query &query, const Room &room);

/// The text of a match that no atom stands for.
std::string freshText(const Match &match, const IndexedOutput &output);

} // namespace recheck::edits::mending
