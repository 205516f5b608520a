#include "Locations.h"

#include "recheck/formats/OutputFormat.h"
#include "recheck/support/Text.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace recheck::formats::mlir {
namespace {

/// The text that `-split-input-file` puts around the file's path in a location:
/// `within split at a.mlir:12 offset :3:4`.
constexpr StringLiteral beforeChunk = "within split at ";
constexpr StringLiteral afterChunk = " offset ";

/// Consumes the line and column numbers of a location, as in `:12:3`,
/// `:12:3 to :9` or `:12:3 to 14:1`.
void consumeNumbers(StringRef &text) {
  for (StringRef rest = text;
       (rest.consume_front(":") || rest.consume_front(" to :") ||
        rest.consume_front(" to ")) &&
       !consumeWhile(rest, isDigit).empty();)
    text = rest;
}

/// `before` and `after` are the text on either side of a file's name in an MLIR
/// location. Removes the rest of the location, such as quotes and line numbers,
/// from both.
void consumeLocation(StringRef &before, StringRef &after) {
  before.consume_back(beforeChunk);
  consumeNumbers(after);
  after.consume_front(afterChunk);
  // Accept `\22` for the quotes too, since a message may quote a location
  // inside a string.
  for (StringRef quote : {"\"", "\\22"})
    if (before.ends_with(quote) && after.starts_with((quote + ":").str())) {
      before.consume_back(quote);
      after.consume_front(quote);
    }
  consumeNumbers(after);
}

/// Whether `text`, which stands before a file's name, ends in a folder or the
/// marker for one. Without this test, `a.mlir` would be found in `data.mlir`.
bool endsInFolder(StringRef text) {
  return text.ends_with("/") || text.rtrim("0123456789").ends_with(markerStart);
}

std::string hide(StringRef text, StringRef name, StringRef folder) {
  std::string hidden;
  for (size_t at = text.find(name); at != StringRef::npos;
       at = text.find(name)) {
    StringRef before = text.take_front(at);
    text = text.drop_front(at + name.size());
    // Hide the folder before the file's name too. It may be spelled otherwise
    // than `folder`, or have been replaced by a marker word already.
    bool hasFolder = before.consume_back(folder);
    if (!hasFolder && endsInFolder(before))
      before = before.take_front(before.find_last_of("\" \n(") + 1);
    if (!hasFolder && before.size() == at) {
      hidden.append(before).append(name);
      continue;
    }
    consumeLocation(before, text);
    hidden.append(before).push_back(wildcard);
  }
  return hidden.append(text);
}

std::string asInString(StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printEscapedString(text, stream);
  return escaped;
}

} // namespace

std::string hideLocations(StringRef output, StringRef path) {
  StringRef name = llvm::sys::path::filename(path);
  StringRef folder = path.drop_back(name.size());
  std::string text = hide(output, "<stdin>", "");
  if (asInString(path) != path)
    text = hide(text, asInString(name), asInString(folder));
  return hide(text, name, folder);
}

} // namespace recheck::formats::mlir
