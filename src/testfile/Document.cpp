#include "recheck/testfile/Document.h"

#include "recheck/support/Text.h"

namespace recheck::testfile {
namespace {

std::vector<CheckBlock> groupIntoBlocks(ArrayRef<Check> checks) {
  std::vector<CheckBlock> blocks;
  while (!checks.empty()) {
    size_t size = 1;
    while (size < checks.size() &&
           checks[size].index == checks[0].index + size &&
           (checks[size].owner == checks[0].owner ||
            *checks[size].owner == *checks[0].owner))
      ++size;
    blocks.push_back({checks.take_front(size)});
    checks = checks.drop_front(size);
  }
  return blocks;
}

} // namespace

bool Check::isHandWritten() const {
  using enum filecheck::DirectiveKind;
  return kind == Not || kind == Dag || kind == Count || literal;
}

bool Check::hasContent() const {
  return !llvm::is_contained({"", "{{.*}}", "{{  $}}", "{{$}}"}, pattern);
}

std::vector<Check> findChecks(ArrayRef<Line> lines) {
  std::vector<Check> checks;
  for (auto [index, line] : llvm::enumerate(lines)) {
    if (!line.owner || line.owner->prefix.empty())
      continue;
    const std::string &prefix = line.owner->prefix;
    std::optional<filecheck::Directive> found =
        filecheck::parseComment(line.text);
    bool standsAlone = found && found->prefix == prefix;
    // Pass no comment prefixes such as `COM` or `RUN`. The line has already
    // been recognised as a check, so none of them hides it.
    if (!standsAlone)
      found = filecheck::findDirective(line.text, {prefix}, {""});
    assert(found && "a line that has a prefix has a directive");
    checks.push_back(
        {*found, index, line.owner.get(), standsAlone && !line.inLiteral});
  }
  return checks;
}

Document::Document(Lines lines) {
  auto made = std::make_shared<Contents>();
  made->lines = std::move(lines);
  made->checks = findChecks(made->lines);
  made->blocks = groupIntoBlocks(made->checks);
  for (auto [index, block] : llvm::enumerate(made->blocks))
    made->blocksByPrefix[block.owner().prefix].push_back(index);
  contents = std::move(made);
}

std::vector<const Check *>
Document::checksOf(ArrayRef<std::string> prefixes) const {
  std::vector<size_t> indices;
  for (const std::string &prefix : prefixes)
    llvm::append_range(indices, contents->blocksByPrefix.lookup(prefix));
  llvm::sort(indices);
  std::vector<const Check *> seen;
  for (size_t index : indices)
    llvm::append_range(seen, llvm::make_pointer_range(blocks()[index].checks));
  return seen;
}

unsigned Document::placeOf(size_t index) const {
  while (index > 0 && lines()[index].isAdded())
    --index;
  return lines()[index].number;
}

} // namespace recheck::testfile
