#include "recheck/testfile/Document.h"

#include "recheck/support/Text.h"
#include "recheck/testfile/Ownership.h"
#include "recheck/testfile/Parts.h"

#include <map>
#include <set>

namespace recheck::testfile {
namespace {

std::vector<Block> groupIntoBlocks(ArrayRef<Check> checks) {
  std::vector<Block> blocks;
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

/// A function may have been appended below the checks of the last globals,
/// which the output has after it. They go to the end of the part, as in an
/// update.
void keepGlobalsLast(Lines &lines, StringRef part) {
  ArrayRef<Line> stretch = findPart(lines, part);
  auto begin = lines.begin() + (stretch.begin() - lines.data());
  auto end = begin + std::ssize(stretch);
  auto isUnit = [](const Line &line) { return line.has(Owner::Role::Unit); };
  auto isGlobal = [](const Line &line) {
    return line.has(Owner::Role::Globals) ||
           (line.owner && isDataUnit(line.owner->unit.name));
  };
  begin = std::find_if(std::find_if(begin, end, isUnit), end, isGlobal);
  if (std::none_of(begin, end, [&](const Line &line) {
        return isUnit(line) && !isGlobal(line) && line.isAdded();
      }))
    return;
  for (Line &line :
       std::ranges::stable_partition(begin, end, std::not_fn(isGlobal)))
    line.number = 0;
}

} // namespace

bool Check::isHandWritten() const {
  using enum filecheck::Kind;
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
    // The owner shows that no comment prefix hides it, so none is looked for.
    if (!standsAlone)
      found = filecheck::findDirective(line.text, {prefix}, {""});
    assert(found && "a line that has a prefix has a directive");
    checks.push_back(
        {*found, index, line.owner.get(), standsAlone && !line.inLiteral});
  }
  return checks;
}

filecheck::Variables Block::variables() const {
  filecheck::Variables variables;
  for (const Check &check : checks)
    if (!check.literal)
      variables.add(check.pattern);
  return variables;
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

Lines takeUnits(const Document &before, const Document &after,
                function_ref<bool(const UnitId &)> isChosen) {
  auto isTaken = [&](const Line &line) {
    return line.has(Owner::Role::Unit) && isChosen(line.owner->unit);
  };
  std::map<std::pair<UnitId, StringRef>, size_t> oldStarts;
  for (const Block &block : before.blocks())
    oldStarts.try_emplace({block.owner().unit, block.owner().prefix},
                          block.checks.front().index);

  // A taken line goes above whatever follows it in `after` and stays: source,
  // or the old block of a neighbour in the same slot.
  std::map<size_t, Lines> above;
  std::set<StringRef> parts;
  size_t next = before.lines().size();
  for (const Line &line : llvm::reverse(after.lines())) {
    if (isTaken(line)) {
      above[next].push_back(line);
      parts.insert(line.owner->unit.part);
    } else if (!line.isAdded()) {
      next = line.number - 1;
    } else if (line.has(Owner::Role::Unit)) {
      auto old = oldStarts.find({line.owner->unit, line.owner->prefix});
      next = old == oldStarts.end() ? next : std::min(next, old->second);
    }
  }

  Lines lines;
  for (size_t index = 0; index <= before.lines().size(); ++index) {
    if (auto added = above.find(index); added != above.end())
      llvm::append_range(lines, llvm::reverse(added->second));
    if (index < before.lines().size() && !isTaken(before.lines()[index]))
      lines.push_back(before.lines()[index]);
  }
  for (StringRef part : parts)
    keepGlobalsLast(lines, part);
  return lines;
}

} // namespace recheck::testfile
