// A function that is held back keeps its bytes and may fail anywhere, so no
// other can count on the variables that it defines. A generated check then
// defines them anew, which the next full update undoes. A hand-written one
// would stay weaker for good, so its function is held back too.
#include "Narrow.h"

#include "Mix.h"
#include "recheck/testfile/Conflicts.h"
#include "recheck/testfile/TakeUnits.h"

namespace recheck::review {
namespace {

using engine::Proposal;
using filecheck::Piece;
using testfile::Check;
using testfile::Document;

/// A use of a variable that may have no value, or an old one.
struct LooseUse {
  size_t index;
  size_t column;
  std::string name;

  auto operator<=>(const LooseUse &) const = default;
};

/// The first such use of each variable, for one RUN line. A function that did
/// not change relies on those that are held back no more than it did.
void findLooseUses(const Document &document, ArrayRef<Entry> entries,
                   ArrayRef<std::string> prefixes, const Names &taken,
                   const Reasons &held, std::set<LooseUse> &uses) {
  llvm::StringMap<bool> isSure;
  for (const Check *check : document.checksOf(prefixes)) {
    std::string function = entries[check->index].function.value_or("").str();
    bool isHeld = held.contains(function);
    for (StringRef rest = check->literal ? "" : check->pattern;
         !rest.empty();) {
      Piece piece = filecheck::consumePiece(rest);
      if (piece.type == Piece::Type::Definition)
        isSure[piece.name] = !isHeld;
      if (piece.type != Piece::Type::Use || isHeld ||
          isSure.lookup(piece.name) ||
          (isSure.contains(piece.name) && !taken.contains(function)))
        continue;
      isSure[piece.name] = true;
      const char *start = document.lines()[check->index].text.data();
      uses.insert({check->index,
                   static_cast<size_t>(piece.whole.data() - start),
                   piece.name.str()});
    }
  }
}

/// False if the proposal reorders lines, resolves conflicts or changes
/// prefixes.
bool canBeSplit(const Proposal &whole) {
  std::vector<unsigned> numbers;
  for (const Line &line : whole.after().lines())
    if (!line.isAdded())
      numbers.push_back(line.number);
  return std::ranges::adjacent_find(numbers, std::greater_equal()) ==
             numbers.end() &&
         testfile::findConflicts(whole.file().bytes()).lines.empty() &&
         llvm::all_of(whole.runs(), [](const engine::RunSummary &run) {
           return run.prefixes == run.oldPrefixes;
         });
}

/// Gives nothing if it had to move a function from `taken` to `held`.
std::optional<Lines> mixLines(const Proposal &whole, const Proposal &named,
                              Names &taken, Reasons &held) {
  std::vector<Entry> entries = mixVersions(whole, named, taken);
  Lines lines;
  for (const Entry &entry : entries)
    lines.push_back(*entry.line);
  Document document(lines);
  std::set<LooseUse> uses;
  for (const engine::RunSummary &run : named.runs())
    findLooseUses(document, entries, run.prefixes, taken, held, uses);

  llvm::StringMap<StringRef> definitions = definitionsIn(whole.after());
  bool isComplete = true;
  for (const auto &[index, column, name] : llvm::reverse(uses)) {
    // The others come from FileCheck's command line.
    StringRef definition = definitions.lookup(name);
    std::string function = entries[index].function.value_or("").str();
    if (definition.empty())
      continue;
    if (whole.generation()) {
      std::string &text = lines[index].text;
      text.replace(column, text.find("]]", column) + 2 - column, definition);
    } else if (taken.erase(function) != 0) {
      held[function] = fmt::format(
          "it needs the variable '{}' from checks that are held back", name);
      isComplete = false;
    }
  }
  return isComplete ? std::optional(std::move(lines)) : std::nullopt;
}

} // namespace

Proposal narrow(const Proposal &whole, const Proposal &named, Names taken,
                Reasons &held) {
  if (!canBeSplit(whole))
    for (const std::string &function : std::exchange(taken, {}))
      held[function] = "this test can only be changed as a whole";
  std::optional<Lines> lines;
  while (!lines && !taken.empty())
    lines = mixLines(whole, named, taken, held);

  engine::Remainder remainder{std::make_shared<const Proposal>(whole)};
  remainder.units.insert(llvm::make_first_range(held).begin(),
                         llvm::make_first_range(held).end());
  // A function that did not change may lack a variable, but FileCheck stops at
  // a label that fails, and would not see the functions below.
  for (const Check &check : named.before().checks())
    if (const std::string &function = check.owner->unit.name;
        held.contains(function) ||
        (!taken.contains(function) && check.kind != filecheck::Kind::Label))
      remainder.mayFail.insert(named.before().lines()[check.index].number);
  Proposal part = lines ? whole.withResult(std::move(*lines))
                        : Proposal::unchanged(whole.file());
  return part.with([&](Proposal::Details &details) {
    if (details.generation)
      details.generation->narrowTo(
          [&](const UnitId &unit) { return taken.contains(unit.name); });
    details.remainder = std::move(remainder);
  });
}

} // namespace recheck::review
