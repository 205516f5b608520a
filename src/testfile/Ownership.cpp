#include "recheck/testfile/Ownership.h"

#include "recheck/filecheck/Directive.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Footer.h"
#include "recheck/testfile/Header.h"
#include "recheck/testfile/Parts.h"

namespace recheck::testfile {
namespace {

using Role = LineOwner::Role;

/// What follows the comment marker that opens `line`.
std::optional<StringRef> commentIn(StringRef line) {
  consumeWhile(line, isBlank);
  if (line.consume_front(";") || line.consume_front("#") ||
      line.consume_front("//"))
    return line.rtrim();
  // `!` starts a comment in Fortran, but not if the line defines IR metadata,
  // as `!0 = !{}` does.
  if (line.consume_front("!") && !line.contains(" = !") &&
      !line.contains(" = distinct !"))
    return line.rtrim();
  return std::nullopt;
}

class LineOwnerAssigner {
public:
  explicit LineOwnerAssigner(ArrayRef<HowFileCheckReadsChecks> readers)
      : readers(readers), labels(readers.size()) {
    for (auto [index, reader] : llvm::enumerate(readers)) {
      prefixes.insert_range(reader.prefixes);
      parts.insert(reader.part);
      for (const std::string &prefix : reader.prefixes)
        readersOf[prefix].push_back(index);
    }
    if (!readers.empty() &&
        llvm::all_of(readers, [&](const HowFileCheckReadsChecks &reader) {
          return reader.commentPrefixes == readers.front().commentPrefixes;
        }))
      comments = readers.front().commentPrefixes;
  }

  void assign(Lines &lines) {
    for (Line &line : lines) {
      std::optional<filecheck::Directive> check =
          filecheck::findDirective(line.text, prefixes, comments);
      std::optional<StringRef> comment =
          line.inLiteral ? std::nullopt : commentIn(line.text);
      // A line of source ends the current block of checks. A merge conflict's
      // marker does not, since it may stand in the middle of a block.
      if (!comment && !startsWithAny(line.text, {"<<<<<<<", "|||||||",
                                                 "=======", ">>>>>>>"}))
        endStretch(Role::Loose);
      if (check && comment)
        assignCheck(line, *check);
      else if (check)
        line.owner = ownerFor(Role::Loose, "", check->prefix);
      else if (comment)
        assignComment(line, *comment);
      previous = line.owner;
    }
  }

private:
  struct Label {
    std::string unit;
    /// The position of this `-LABEL` among all labels of the file, from 1.
    size_t ordinal = 0;
  };

  void endStretch(Role next) {
    firstOpenLabel = labelCount + 1;
    outsideUnits = next;
    leading.clear();
    inLeadingData = false;
  }

  void assignComment(Line &line, StringRef comment) {
    if (std::optional<StringRef> name = partStartedBy(line.text)) {
      part = parts.contains(*name) ? *name : "";
      inFooter = false;
      endStretch(Role::Loose);
    } else if (opensFooter(line)) {
      inFooter = true;
      endStretch(Role::Loose);
      line.owner = ownerFor(Role::Footer, "", "");
    } else if (comment == ".") {
      endStretch(Role::Globals);
      line.owner = ownerFor(Role::Globals, "", "");
    } else if (comment.empty() && previous && previous->role == Role::Unit &&
               !previous->prefix.empty()) {
      line.owner = ownerFor(Role::Unit, previous->unit.name, "");
    }
  }

  void assignCheck(Line &line, const filecheck::Directive &check) {
    ArrayRef<size_t> indices = readersOf.at(check.prefix);
    const HowFileCheckReadsChecks &reader = readers[indices.front()];
    if (inFooter && check.suffix.empty() && check.pattern == matchAnything) {
      line.owner = ownerFor(Role::Footer, "", check.prefix);
    } else if (check.kind == filecheck::DirectiveKind::Label) {
      openLabel(reader.unitInLabel ? reader.unitInLabel(check.pattern)
                                   : check.pattern.str(),
                indices);
      line.owner =
          ownerFor(Role::Unit, labels[indices.front()].unit, check.prefix);
    } else if ((inLeadingData &&
                check.kind == filecheck::DirectiveKind::Next) ||
               (reader.leadsIntoLabel &&
                reader.leadsIntoLabel(check.pattern))) {
      inLeadingData |= check.pattern.contains("]]:");
      line.owner = ownerFor(Role::Loose, "", check.prefix);
      leading.push_back(&line);
    } else if (previous && previous->role == Role::Unit &&
               previous->prefix == check.prefix) {
      line.owner = previous;
    } else {
      const Label &latest = labels[*std::ranges::max_element(
          indices, {}, [&](size_t index) { return labels[index].ordinal; })];
      line.owner = latest.ordinal >= firstOpenLabel
                       ? ownerFor(Role::Unit, latest.unit, check.prefix)
                       : ownerFor(outsideUnits, "", check.prefix);
    }
  }

  void openLabel(const std::string &unit, ArrayRef<size_t> indices) {
    ++labelCount;
    inLeadingData = false;
    for (size_t index : indices)
      labels[index] = {unit, labelCount};
    for (Line *line : std::exchange(leading, {}))
      line->owner = ownerFor(Role::Unit, unit, line->owner->prefix);
  }

  std::shared_ptr<const LineOwner> ownerFor(Role role, StringRef unit,
                                            StringRef prefix) const {
    LineOwner owner{role, {part.str(), unit.str()}, prefix.str()};
    return previous && *previous == owner
               ? previous
               : std::make_shared<const LineOwner>(std::move(owner));
  }

  ArrayRef<HowFileCheckReadsChecks> readers;
  PrefixSet prefixes;
  ArrayRef<std::string> comments;
  llvm::StringSet<> parts;
  llvm::StringMap<std::vector<size_t>> readersOf;

  StringRef part;
  bool inFooter = false;
  /// For each FileCheck call, the latest `-LABEL` that it reads. One whose
  /// ordinal is below `firstOpenLabel` is in an earlier block of comments, and
  /// gets no more checks.
  std::vector<Label> labels;
  size_t labelCount = 0;
  size_t firstOpenLabel = 1;
  /// How to classify a check that belongs to no `-LABEL`.
  Role outsideUnits = Role::Loose;
  /// Checks that stand above the `-LABEL` that they belong to, such as
  /// `Function Attrs:`, until that label is read.
  std::vector<Line *> leading;
  bool inLeadingData = false;
  std::shared_ptr<const LineOwner> previous;
};

} // namespace

void assignOwners(Lines &lines, ArrayRef<HowFileCheckReadsChecks> readers) {
  LineOwnerAssigner(readers).assign(lines);
}

void renameUnits(Lines &lines, function_ref<StringRef(StringRef)> rename) {
  const LineOwner *same = nullptr;
  for (Line &line : lines) {
    if (!line.has(LineOwner::Role::Unit) || line.owner.get() == same)
      continue;
    LineOwner renamed = *line.owner;
    renamed.unit.name = rename(line.owner->unit.name);
    if (renamed == *line.owner)
      same = line.owner.get();
    else
      line.owner = std::make_shared<const LineOwner>(std::move(renamed));
  }
}

std::string qualifiedName(StringRef name, StringRef detail) {
  return detail.empty() ? name.str() : (name + " (" + detail + ")").str();
}

StringRef withoutDetail(StringRef name) { return name.split(" (").first; }

std::string dataUnitOf(StringRef function) {
  return qualifiedName(function, "data");
}

bool isDataUnit(StringRef name) { return name.ends_with(" (data)"); }

} // namespace recheck::testfile
