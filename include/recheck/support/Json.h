#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/Support/JSON.h"

namespace recheck::inline support {

/// Parses JSON with LLVM's parser, but first rejects deep nesting: that parser
/// recurses, and has no limit of its own.
Expected<llvm::json::Value> parseJson(StringRef text);

/// A JSON string for a test's text. JSON is Unicode, so bytes that are not
/// UTF-8 become U+FFFD.
inline llvm::json::Value jsonText(StringRef bytes) {
  return llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes);
}

} // namespace recheck::inline support
