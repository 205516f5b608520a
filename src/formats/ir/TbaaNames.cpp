#include "TbaaNames.h"

#include "recheck/support/Text.h"

namespace recheck::formats {
namespace {

std::string wordFor(StringRef type) {
  std::string word = type.str();
  StringRef pointee = type.split(' ').second;
  if (type.starts_with("p") && !pointee.empty())
    word = (pointee.starts_with("omnipotent") ? "char" : pointee.str()) + "ptr";
  else if (type.starts_with("any"))
    word = "anyptr";
  else if (type.starts_with("omnipotent"))
    word = "char";
  // Replace every character that a FileCheck variable cannot have. LLVM's
  // scripts replace only spaces, and so write names that FileCheck rejects.
  for (char &c : word)
    if (!isWordChar(c))
      c = '_';
  return StringRef(word).upper();
}

} // namespace

llvm::StringMap<std::string> findTbaaTypeNames(StringRef output) {
  llvm::StringMap<std::string> names;
  llvm::StringMap<StringRef> fields;
  for (StringRef line : splitLines(output)) {
    if (auto [node, rest] = line.split(" = !{"); line.starts_with("!"))
      fields[node] = rest.rsplit('}').first;
    else if (StringRef tag = line.split("!tbaa ").second; tag.starts_with("!"))
      names[tag.take_front(tag.find_first_not_of("!0123456789"))];
  }
  for (auto &[tag, name] : names) {
    StringRef accessType =
        fields.lookup(tag).split(',').second.split(',').first;
    StringRef type = fields.lookup(accessType.trim()).split(',').first;
    if (!type.consume_front("!\"") || !type.consume_back("\"") ||
        type.empty() || isDigit(type.front()))
      return {};
    name = wordFor(type);
  }
  return names;
}

} // namespace recheck::formats
