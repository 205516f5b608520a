#include "recheck/engine/Gate.h"
#include "recheck/support/Files.h"

namespace recheck::engine {

Error save(const VerifiedTestText &approved) {
  const TestBeforeEdit &original = approved.original;
  assert(original.storage != TestBeforeEdit::Storage::Elsewhere &&
         "the text came from the file");
  if (original.storage == TestBeforeEdit::Storage::New)
    return writeFile(original.path, approved.text);
  if (approved.text == original.bytes)
    return Error::success();
  return replaceFile(original.path, original.bytes, approved.text);
}

} // namespace recheck::engine
