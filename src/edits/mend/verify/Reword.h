// Changing the text of an expectation as little as makes it match a message.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>

namespace recheck::edits::verifying {

struct RewordedExpectationText {
  /// The expectation's new text. It covers about the same part of the message
  /// as the old text did, and has the old text's regexes where they still
  /// match.
  std::string text;
  /// How much of the old text's words the new one has, from 0 to 1.
  double similarity = 0;
  /// A regex of the old text matches nothing, and gave way to literal text.
  bool losesRegex = false;
  /// The new message may be a different diagnostic, and not a rewording. That
  /// is so if words were only replaced by their opposites (`too few`,
  /// `too many`) or by other numbers or names, or if two changed places. It is
  /// also so if the text lost a word such as `ambiguous`, or its first word, as
  /// when `unused variable` becomes `variable set but not used`.
  bool mayMeanOtherwise = false;
};

/// Changes `text`, an expectation's text, so that it matches `message`.
/// `privatePaths` are folders that the result must not mention.
RewordedExpectationText reword(StringRef text, bool isRegex, StringRef message,
                               ArrayRef<std::string> privatePaths);

/// The text for a new expectation: all of `message`, or else the longest part
/// that can stand between `{{` and `}}` in a comment.
std::string textForMessage(StringRef message,
                           ArrayRef<std::string> privatePaths);

} // namespace recheck::edits::verifying
