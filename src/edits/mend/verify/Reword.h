// Changing the text of an expectation as little as makes it match a message.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>

namespace recheck::edits::verifying {

struct RewordedText {
  /// The expectation's new text. It covers about the same part of the message
  /// as the old text did, and has the old text's regexes where they still
  /// match.
  std::string text;
  /// How much of the old text's words the new one has, from 0 to 1.
  double similarity = 0;
  /// A regex of the old text matches nothing, and gave way to literal text.
  bool losesRegex = false;
  /// Words only gave way to their opposites, as in `too few` and `too many`, or
  /// to other numbers or names, or two changed places. Or the text lost a word
  /// such as `ambiguous`, or its first word, as `unused variable` does in
  /// `variable set but not used`.
  bool mayMeanOtherwise = false;
};

/// Changes `text`, an expectation's text, so that it matches `message`.
/// `privatePaths` are folders that the result must not mention.
RewordedText reword(StringRef text, bool isRegex, StringRef message,
                    ArrayRef<std::string> privatePaths);

/// The text for a new expectation: all of `message`, or else the longest part
/// that can stand between `{{` and `}}` in a comment.
std::string textForMessage(StringRef message,
                           ArrayRef<std::string> privatePaths);

} // namespace recheck::edits::verifying
