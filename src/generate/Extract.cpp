#include "Extract.h"

#include "CleanIr.h"
#include "recheck/languages/Items.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/TestFile.h"

#include "llvm/Demangle/Demangle.h"

namespace recheck::generate {
namespace {

std::vector<languages::SourceItem> definitionsIn(StringRef module) {
  std::vector<languages::SourceItem> items = findItems(
      testfile::TestFile(module).lines(), languages::SourceSyntax::IR);
  std::erase_if(items, [](const auto &item) { return item.function.empty(); });
  return items;
}

Expected<std::string> findSymbol(StringRef name, StringRef module) {
  name.consume_front("@");
  std::vector<std::string> all;
  std::vector<std::string> overloads;
  for (const languages::SourceItem &item : definitionsIn(module)) {
    if (item.function == name)
      return item.function;
    all.push_back(item.function);
    // Also match the demangled name, so that the user can call the C++ function
    // `ns::f(int)` either `f` or `ns::f`.
    std::string readable = " " + llvm::demangle(item.function);
    StringRef qualified = StringRef(readable).split('(').first;
    if (qualified.consume_back(name) &&
        (qualified.ends_with(" ") || qualified.ends_with("::")))
      overloads.push_back(item.function);
  }
  if (overloads.size() == 1)
    return overloads.front();
  return makeError(ErrorCode::BadOption, wholeFile, "the input defines {} '{}'",
                   overloads.empty() ? "no function" : "several functions",
                   name)
      .withHint("it has {}", all.empty()         ? "none"
                             : overloads.empty() ? listSome(all)
                                                 : listSome(overloads));
}

/// The body of `symbol` after each of the recipe's pipelines.
std::string optimizedBodies(StringRef symbol, StringRef module,
                            const RunLineRecipe &recipe,
                            const CompilersForNewTest &compilers) {
  std::string bodies;
  for (const languages::SourceItem &item : definitionsIn(
           cleanIr(compilers.outputsFor(recipe, module).value_or(""), {})))
    if (item.function == symbol)
      bodies += StringRef(item.code).split('\n').second;
  return bodies;
}

} // namespace

Expected<std::string> extractFunction(StringRef name, StringRef module,
                                      const RunLineRecipe &recipe,
                                      const CompilersForNewTest &compilers) {
  Expected<std::string> symbol = findSymbol(name, module);
  if (!symbol)
    return symbol;
  ToolCall call{"llvm-extract", "-S", "--keep-const-init", "--func=" + *symbol};
  Expected<std::string> alone = compilers.run(call, module);
  if (!alone || !recipe.testsOpt())
    return alone;
  call.emplace_back("--recursive");
  Expected<std::string> withCallees = compilers.run(call, module);
  if (withCallees &&
      (*withCallees == *alone ||
       optimizedBodies(*symbol, *alone, recipe, compilers) ==
           optimizedBodies(*symbol, *withCallees, recipe, compilers)))
    return alone;
  return withCallees;
}

} // namespace recheck::generate
