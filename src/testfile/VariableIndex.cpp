#include "recheck/testfile/VariableIndex.h"

#include <set>

namespace recheck::testfile {

using filecheck::PatternPiece;

VariableIndex::VariableIndex(ArrayRef<const Check *> checks) {
  struct Latest {
    const VariableMention *definition = nullptr;
    size_t labelsAbove = 0;
  };
  llvm::StringMap<Latest> latest;
  size_t labels = 0;
  for (const Check *check : checks) {
    labels += check->kind == filecheck::DirectiveKind::Label ? 1 : 0;
    for (StringRef rest = check->literal ? "" : check->pattern;
         !rest.empty();) {
      PatternPiece piece = filecheck::consumePiece(rest);
      filecheck::MentionedVariables names;
      names.add(piece);
      for (StringRef name : names.used) {
        auto [definition, labelsAbove] = latest.lookup(name);
        allUses.push_back({check, name, piece, definition,
                           labelsAbove != labels && !name.starts_with("$")});
      }
      for (StringRef name : names.defined)
        latest[name] = {&allDefinitions.emplace_back(check, name, piece),
                        labels};
      if (piece.type == PatternPiece::Type::Definition)
        firstDefinitions.try_emplace(piece.name, piece.whole);
    }
  }
}

VariableIndex::VariableIndex(const Document &document)
    : VariableIndex(
          llvm::to_vector(llvm::make_pointer_range(document.checks()))) {}

std::vector<VariableMention> VariableIndex::firstUses(
    function_ref<bool(const VariableMention &)> matches) const {
  std::set<std::pair<StringRef, const VariableMention *>> seen;
  std::vector<VariableMention> found;
  for (const VariableMention &use : allUses)
    if (use.piece.type == PatternPiece::Type::Use && matches(use) &&
        seen.emplace(use.name, use.definition).second)
      found.push_back(use);
  return found;
}

void defineAtFirstUse(Lines &lines, ArrayRef<std::string> prefixes,
                      const VariableIndex &whole,
                      function_ref<bool(const VariableMention &)> isUnbound) {
  Document document(lines);
  VariableIndex index(document.checksOf(prefixes));
  std::vector<VariableMention> uses = index.firstUses(isUnbound);
  // Go from the last use to the first, so that a replacement does not shift the
  // columns of the uses that are left.
  for (const VariableMention &use : llvm::reverse(uses)) {
    size_t line = use.check->index;
    size_t column = use.piece.whole.data() - document.lines()[line].text.data();
    // Leave the use alone if no check of the whole test defines the variable.
    // It then comes from FileCheck's `-D`.
    if (StringRef definition = whole.spellDefinition(use.name);
        !definition.empty())
      lines[line].text.replace(column, use.piece.whole.size(), definition);
  }
}

} // namespace recheck::testfile
