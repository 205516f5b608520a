#include "Body.h"

#include "llvm/ADT/StringMap.h"

namespace recheck::formats::mlir {
namespace {

using namespace languages::mlir;

class SsaNameResolver {
public:
  MlirFunctionLines resolve(ArrayRef<MlirCodeLine> statements) {
    for (const MlirCodeLine &statement : statements) {
      leaveRegions(statement.depth);
      MlirOutputLine row{statement.text,
                         &statement != statements.begin() &&
                             (&statement - 1)->line + 1 == statement.line};
      StringRef results = readHead(statement.text).results;
      for (StringRef mention : findMentions(statement.text))
        if (!isAlias(mention))
          row.variables.push_back(variableOf(
              mention, !results.empty() && mention.end() <= results.end(),
              statement));
      row.endsInBlank = statement.endsInBlank;
      body.rows.push_back(std::move(row));
    }
    return std::move(body);
  }

private:
  struct Binding {
    size_t variable;
    /// The value has been used but not yet defined, as in a graph region.
    bool isForward;
  };

  void leaveRegions(unsigned depth) {
    for (; scopes.size() > depth + 1; scopes.pop_back())
      for (StringRef name : scopes.back())
        visible.erase(name);
    scopes.resize(depth + 2);
  }

  size_t variableOf(StringRef mention, bool isResult,
                    const MlirCodeLine &statement) {
    auto known = visible.find(mention);
    if (known != visible.end() && (!isResult || known->second.isForward)) {
      Binding &binding = known->second;
      if (isResult)
        body.variables[binding.variable] = {mention, body.rows.size(), true};
      binding.isForward &= !isResult;
      return binding.variable;
    }
    // A block argument on a line that opens a region is scoped to that region.
    // The operation's results belong to the scope around it.
    bool isInside = statement.opens && !isResult;
    scopes[statement.depth + (isInside ? 1 : 0)].push_back(mention);
    visible[mention] = {body.variables.size(), !isResult};
    body.variables.push_back({mention, body.rows.size(), isResult});
    return body.variables.size() - 1;
  }

  MlirFunctionLines body;
  llvm::StringMap<Binding> visible;
  /// The names that each open region has bound.
  std::vector<std::vector<StringRef>> scopes;
};

} // namespace

MlirFunctionLines resolveValues(ArrayRef<MlirCodeLine> statements) {
  return SsaNameResolver().resolve(statements);
}

MlirFunctionLines listAliases(ArrayRef<StringRef> definitions) {
  MlirFunctionLines body;
  for (auto [index, text] : llvm::enumerate(definitions)) {
    body.rows.push_back({text, false, {index}});
    body.variables.push_back({aliasDefinedBy(text), index, true});
  }
  return body;
}

} // namespace recheck::formats::mlir
