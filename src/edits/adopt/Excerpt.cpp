#include "Excerpt.h"

namespace recheck::edits {
namespace {

using filecheck::Piece;
using testfile::Check;
using testfile::Document;

/// The indices of the function's lines, and of those that support them.
std::set<size_t> chooseLines(const Document &draft,
                             const engine::UnitSet &units) {
  std::set<size_t> chosen;
  for (auto [index, line] : llvm::enumerate(draft.lines()))
    if (line.isAdded() && line.has(Owner::Role::Unit) &&
        units.contains(line.owner->unit))
      chosen.insert(index);

  // Each prefix may define a variable of its own, so a unit has to end before
  // it counts as found.
  engine::UnitSet needed = engine::unitsNeededBy(units, draft);
  llvm::StringMap<const UnitId *> wanted;
  for (const Check &check : llvm::reverse(draft.checks())) {
    const UnitId &unit = check.owner->unit;
    filecheck::Variables variables;
    variables.add(check.pattern);
    for (StringRef variable : variables.defined)
      if (auto entry = wanted.find(variable);
          entry != wanted.end() &&
          (units.contains(unit) || needed.contains(unit)) &&
          (entry->second == nullptr || *entry->second == unit)) {
        entry->second = &unit;
        chosen.insert(check.index);
      }
    if (chosen.contains(check.index))
      for (StringRef variable : variables.used)
        if (auto [entry, isNew] = wanted.try_emplace(variable);
            !isNew && entry->second != nullptr && *entry->second != unit)
          entry->second = nullptr;
  }
  return chosen;
}

void defineAtFirstUse(std::vector<Excerpt> &excerpts, const Document &draft,
                      const std::set<size_t> &chosen) {
  llvm::StringMap<StringRef> elsewhere;
  llvm::StringSet<> own;
  for (const Check &check : draft.checks())
    for (StringRef rest = check.pattern; !rest.empty();)
      if (Piece piece = filecheck::consumePiece(rest);
          piece.type == Piece::Type::Definition) {
        elsewhere[piece.name] = piece.whole;
        if (chosen.contains(check.index))
          own.insert(piece.name);
      }
  std::set<std::pair<std::string, std::string>> defined;
  for (Excerpt &excerpt : excerpts)
    replacePieces(excerpt.lines, [&](const Piece &piece, StringRef prefix) {
      bool isFirstUse = piece.type == Piece::Type::Use &&
                        !own.contains(piece.name) &&
                        defined.emplace(prefix, piece.name).second;
      return isFirstUse ? elsewhere.lookup(piece.name).str() : "";
    });
}

unsigned nextSourceLine(ArrayRef<Line> lines, size_t end) {
  const Line *next = llvm::find_if_not(lines, std::mem_fn(&Line::isAdded));
  return next == lines.end() ? end : next->number;
}

} // namespace

void replacePieces(
    Lines &lines,
    function_ref<std::string(const filecheck::Piece &, StringRef)> replace) {
  for (const Check &check : testfile::findChecks(lines)) {
    std::string &line = lines[check.index].text;
    if (check.pattern.empty())
      continue;
    std::string text(line.c_str(), check.pattern.begin());
    for (StringRef rest = check.pattern; !rest.empty();) {
      Piece piece = filecheck::consumePiece(rest);
      std::string replacement = replace(piece, check.prefix);
      text += replacement.empty() ? piece.whole : replacement;
    }
    line = std::move(text);
  }
}

Expected<std::vector<Excerpt>>
cutExcerpts(const Document &draft, const engine::UnitSet &units,
            const engine::Generation &generation) {
  const engine::Observed &observed = *generation.observed;
  std::set<size_t> chosen = chooseLines(draft, units);
  std::vector<Excerpt> excerpts;
  std::map<size_t, size_t> excerptOf;
  for (size_t index : chosen) {
    const Line &line = draft.lines()[index];
    bool isSupport = !units.contains(line.owner->unit);
    if (isSupport || !chosen.contains(index - 1) || excerpts.back().isSupport ||
        excerpts.back().lines.back().owner->unit != line.owner->unit)
      excerpts.push_back(
          {.place = nextSourceLine(draft.lines().drop_front(index),
                                   observed.document.lines().size() + 1),
           .isSupport = isSupport});
    excerpts.back().lines.push_back(line);
    excerptOf[index] = excerpts.size() - 1;
  }
  for (const engine::Run &run : generation.runs) {
    Expected<std::vector<NewHit>> hits =
        traceNewChecks(run, draft, observed.bench);
    if (!hits)
      return hits.takeError();
    for (const NewHit &hit : *hits)
      if (auto entry = excerptOf.find(hit.check->index);
          entry != excerptOf.end())
        excerpts[entry->second]
            .hits.try_emplace(run.source, filecheck::Hit{.first = hit.line})
            .first->second.last = hit.line;
  }
  defineAtFirstUse(excerpts, draft, chosen);
  return excerpts;
}

} // namespace recheck::edits
