#include "ExampleReader.h"

#include "../Append.h"
#include "recheck/engine/Model.h"
#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Header.h"

namespace recheck::generate::vary {
namespace {

Diagnostic noSuchFunction(StringRef name, ArrayRef<TestFunction> functions) {
  Diagnostic error = makeError(ErrorCode::BadOption, wholeFile,
                               "the test defines no function '{}'", name);
  const TestFunction *nearest =
      std::ranges::min_element(functions, {}, [&](const TestFunction &each) {
        return name.edit_distance(each.item.function);
      });
  if (nearest != functions.end())
    error.hint =
        fmt::format("the nearest name is '{}'", nearest->item.function);
  return error;
}

/// Notes the symbol that an item declares or defines, and whether that is a
/// function such as `declare void @use(i8)`.
void noteSymbol(StringRef code, ExampleFunction &example) {
  if (!startsWithAny(code, {"@", "declare", "define"}) || !code.contains('@'))
    return;
  StringRef rest = code.substr(code.find('@'));
  StringRef symbol = languages::consumeIrToken(rest);
  example.symbols.insert(symbol);
  rest = rest.trim();
  if (code.starts_with("declare void @use") && rest.consume_front("(") &&
      rest.consume_back(")") && languages::splitIrList(rest).size() == 1)
    example.useFunctions.try_emplace(IrType::parse(rest).str(), symbol);
}

void noteCompilers(const lit::RunPlan &plan, ExampleFunction &example) {
  example.isForBackend = true;
  for (const lit::CheckCall &call : plan.calls) {
    example.isForBackend &=
        llvm::any_of(call.producers, [](const lit::Command &command) {
          return command.role == "llc";
        });
    for (const lit::Command &command : call.producers)
      example.isForInstCombine |=
          command.role == "opt" &&
          containsAny(llvm::join(command.words, " "),
                      {"instcombine", "default<O", " -O"});
  }
}

/// The index of the line after the hand-written checks below the function at
/// `index`. Without such checks, the index of the function's end.
size_t endOfChecksBelow(const TestToVary &varied, size_t index,
                        ArrayRef<testfile::Check> checks) {
  const languages::SourceItem &item = varied.functions[index].item;
  bool isLast = index + 1 == varied.functions.size();
  size_t limit =
      isLast ? varied.lines.size() : varied.functions[index + 1].item.firstCode;
  checks =
      checks
          .drop_while([&](const auto &check) { return check.index < item.end; })
          .take_while([&](const auto &check) { return check.index < limit; });
  auto names = [&](const testfile::Check &check, StringRef function) {
    return llvm::is_contained(
               llvm::split(
                   check.pattern.drop_until([](char c) { return c == '@'; })
                       .substr(1),
                   '('),
               function) ||
           check.pattern.split(':').first.ltrim('_') == function;
  };
  if (checks.empty() || (!isLast && !names(checks.front(), item.function)))
    return item.end;
  checks = checks.take_until([&](const testfile::Check &check) {
    return !isLast && names(check, varied.functions[index + 1].item.function);
  });
  return checks.empty() ? item.end : checks.back().index + 1;
}

} // namespace

Expected<TestToVary> readExample(const engine::TestVersion &test,
                                 StringRef name,
                                 const engine::TestEnvironment &env) {
  Expected<RunLineRecipe> recipe = recipeOf(test, env);
  if (!recipe)
    return recipe.takeError();
  if (recipe->testsClang() || recipe->testsMir())
    return makeError(ErrorCode::Unsupported, wholeFile,
                     "only a function of LLVM IR can be varied");
  Expected<engine::Model> model = readTest(test, env);
  if (!model)
    return model.takeError();

  TestToVary varied{.lines = model->file.lines()};
  noteCompilers(model->plan, varied.example);
  for (languages::SourceItem &item :
       findItems(varied.lines, languages::SourceSyntax::IR)) {
    noteSymbol(item.code, varied.example);
    if (!item.function.empty())
      varied.functions.push_back({item, IrFunction::parse(varied.lines, item)});
  }

  name.consume_front("@");
  auto found = llvm::find_if(varied.functions, [&](const TestFunction &each) {
    return each.item.function == name;
  });
  if (found == varied.functions.end())
    return noSuchFunction(name, varied.functions);
  if (!found->function)
    return makeError(ErrorCode::Unsupported,
                     varied.lines[found->item.firstCode].number,
                     "cannot read the function '{}'", name)
        .withHint("put each instruction, and the closing brace, on a line of "
                  "its own");
  varied.example.function = *found->function;
  varied.exampleIndex = found - varied.functions.begin();
  if (!testfile::findHeader(test.text))
    found->item.end =
        endOfChecksBelow(varied, varied.exampleIndex, model->document.checks());
  varied.regeneratesExample =
      testfile::findHeader(test.text) ||
      llvm::none_of(model->document.checks(),
                    [&](const testfile::Check &check) {
                      return (check.index >= found->item.begin &&
                              check.index < found->item.end) ||
                             check.owner->unit.name == name;
                    });
  return varied;
}

} // namespace recheck::generate::vary
