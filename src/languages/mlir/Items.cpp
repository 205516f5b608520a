#include "recheck/languages/mlir/Items.h"

#include "recheck/support/Text.h"

#include <set>

namespace recheck::languages::mlir {
namespace {

using Sort = MlirTopLevelItem::Sort;

bool isScript(StringRef text) {
  MlirOperationHead head = readHead(text);
  return head.operation.starts_with("transform.") ||
         (head.isModule() && text.contains("transform.with_named_sequence"));
}

/// The operation that `statements` start with, and all that it holds.
ArrayRef<MlirCodeLine> firstOperation(ArrayRef<MlirCodeLine> statements) {
  unsigned depth = statements.front().depth;
  size_t size = 1;
  while (size < statements.size() &&
         (statements[size].depth > depth ||
          (statements[size].depth == depth && !statements[size].starts)))
    ++size;
  return statements.take_front(size);
}

/// What stands before the first operation inside `operation`.
ArrayRef<MlirCodeLine> openingOf(ArrayRef<MlirCodeLine> operation) {
  return operation.take_until([&](const MlirCodeLine &statement) {
    return statement.starts && &statement != operation.begin();
  });
}

/// Whether the operations inside `operation` are checked one by one, as in a
/// module. Not if `operation` defines values for them, since FileCheck would
/// forget those captures at each `-LABEL`.
bool isContainer(ArrayRef<MlirCodeLine> operation,
                 const MlirOperationHead &head) {
  ArrayRef<MlirCodeLine> opening = openingOf(operation);
  if (opening.size() == operation.size() ||
      llvm::any_of(opening, [](const MlirCodeLine &statement) {
        return statement.text.contains('%');
      }))
    return false;
  if (head.isModule())
    return true;
  return (head.isGeneric || !head.rest.starts_with("(")) &&
         !head.operation.starts_with("transform.") &&
         llvm::any_of(operation, [&](const MlirCodeLine &inner) {
           return inner.depth == operation.front().depth + 1 && inner.starts &&
                  inner.opens && !readHead(inner.text).symbol.empty();
         });
}

/// Whether `text` only closes a module. In the generic form the module's
/// attributes may follow the brace, and such a line is worth a check.
bool closesModule(StringRef text) {
  return text == "}" || startsWithAny(text, {"} loc(", "}) : () -> ()"});
}

class MlirTopLevelItemFinder {
public:
  std::vector<MlirTopLevelItem> find(ArrayRef<MlirCodeLine> rest) {
    while (!rest.empty())
      rest = rest.drop_front(take(rest));
    return std::move(items);
  }

private:
  /// Reads the item at the start of `rest`, and gives the number of statements
  /// that it has consumed.
  size_t take(ArrayRef<MlirCodeLine> rest) {
    const MlirCodeLine &first = rest.front();
    if (!first.starts) {
      if (!closesModule(first.text.ltrim()))
        add({Sort::Operations, unnamedOperations.str(), first});
      return 1;
    }
    ArrayRef<MlirCodeLine> operation = firstOperation(rest);
    if (!aliasDefinedBy(first.text).empty()) {
      add({Sort::Aliases,
           (sawOperation ? trailingAliases : leadingAliases).str(), operation});
      return operation.size();
    }
    sawOperation = true;
    MlirOperationHead head = readHead(first.text);
    // Forget the symbols of the nested modules that have ended.
    symbols.resize(first.depth + 1);
    if (isContainer(operation, head)) {
      operation = openingOf(operation);
      if (isBareModule(head))
        return operation.size();
    }
    // Only the first operation with a symbol defines it. A later one, such as
    // `spirv.EntryPoint "GLCompute" @main`, merely refers to it.
    if (!head.symbol.empty() && symbols.back().insert(head.symbol).second)
      add({Sort::Symbol, decodeSymbol(head.symbol), operation,
           isScript(first.text)});
    else
      add({Sort::Operations, nameOfOperations(first.text).str(), operation,
           isScript(first.text)});
    return operation.size();
  }

  void add(MlirTopLevelItem item) {
    MlirTopLevelItem *last = items.empty() ? nullptr : &items.back();
    if (last != nullptr && last->sort != Sort::Symbol &&
        last->name == item.name &&
        last->statements.end() == item.statements.begin())
      last->statements = {last->statements.begin(), item.statements.end()};
    else
      items.push_back(std::move(item));
  }

  std::vector<MlirTopLevelItem> items;
  /// The symbols that are defined so far, for each depth of nesting.
  std::vector<std::set<StringRef>> symbols;
  bool sawOperation = false;
};

} // namespace

std::vector<MlirTopLevelItem> findItems(ArrayRef<MlirCodeLine> chunk) {
  return MlirTopLevelItemFinder().find(chunk);
}

bool isBareModule(const MlirOperationHead &head) {
  return llvm::is_contained({"module", "builtin.module"}, head.operation) &&
         head.symbol.empty() &&
         llvm::is_contained({"{", "() ({"}, head.rest.trim());
}

StringRef nameOfOperations(StringRef text) {
  if (isScript(text))
    return unnamedScript;
  return readHead(text).isModule() ? unnamedModule : unnamedOperations;
}

} // namespace recheck::languages::mlir
