#include "recheck/support/Spool.h"

#include "recheck/support/Diagnostic.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

#include <unistd.h>

namespace recheck::inline support {

void SortedTextBuffer::add(StringRef key, std::string text) {
  Entry &entry = entries.emplace_back(Entry{key.str(), std::move(text)});
  if (entry.text.size() <= memoryLeft)
    memoryLeft -= entry.text.size();
  else if (!fault)
    fault = moveToFile(entry);
}

std::error_code SortedTextBuffer::moveToFile(Entry &entry) {
  if (!file) {
    int descriptor = -1;
    llvm::SmallString<128> path;
    if (auto code =
            llvm::sys::fs::createTemporaryFile("recheck", "", descriptor, path))
      return code;
    // Unlink the file at once, so that it cannot be left behind.
    unlink(path.c_str());
    file.reset(fdopen(descriptor, "w+"));
  }
  if (!file || fseeko(file.get(), 0, SEEK_END) != 0)
    return llvm::errnoAsErrorCode();
  std::string text = std::move(entry.text);
  entry.offset = ftello(file.get());
  entry.size = text.size();
  if (std::fwrite(text.data(), text.size(), 1, file.get()) != 1 ||
      std::fflush(file.get()) != 0)
    return llvm::errnoAsErrorCode();
  return {};
}

Error SortedTextBuffer::forEach(function_ref<void(StringRef text)> use) {
  std::ranges::stable_sort(entries, {}, &Entry::key);
  for (const Entry &entry : entries) {
    std::string stored(entry.size, '\0');
    if (!fault && entry.size != 0 &&
        (fseeko(file.get(), entry.offset, SEEK_SET) != 0 ||
         std::fread(stored.data(), stored.size(), 1, file.get()) != 1))
      fault = std::make_error_code(std::errc::io_error);
    if (fault)
      return makeError(ErrorCode::System, unplaced,
                       "cannot use a temporary file: {}", fault.message())
          .withHint("set TMPDIR to a writable folder with free space");
    use(entry.size != 0 ? stored : entry.text);
  }
  return Error::success();
}

} // namespace recheck::inline support
