// Output in which no label starts a function: PTX, SPIR-V and
// `-debug-only=isel`.

#include "AsmFunctions.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringMap.h"

namespace recheck::formats {
namespace {

/// The name in `.visible .func (.param .b32 result) name(`.
StringRef ptxFunctionName(StringRef line) {
  bool declared = false;
  while (startsWithAny(line, {".func ", ".visible ", ".weak ", ".entry ",
                              ".noreturn ", ".extern "})) {
    line = line.split(' ').second.ltrim();
    declared = true;
  }
  if (line.starts_with("("))
    line = line.split(')').second.ltrim();
  return declared && line.contains('(') ? line.split('(').first : "";
}

} // namespace

AsmFunctions findPtxFunctions(StringRef output) {
  AsmFunctions functions;
  while (!output.empty()) {
    StringRef line = consumeLine(output);
    StringRef name = ptxFunctionName(line);
    if (name.empty())
      continue;
    for (line = line.substr(name.end() - line.begin());
         !line.contains(')') && !output.empty();)
      line = consumeLine(output);
    if (line.ends_with(";") || output.starts_with(";"))
      continue;
    // Without comments, only the closing brace ends the function.
    size_t brace = output.find("\n}");
    size_t comment = output.take_front(brace).find("// -- End function");
    size_t end = comment != StringRef::npos ? comment : brace;
    functions.push_back({name.str(), (name + "(").str(),
                         output.take_front(end).rtrim(), end != comment});
    output = output.substr(end);
  }
  return functions;
}

AsmFunctions findSpirVFunctions(StringRef output) {
  llvm::StringMap<StringRef> bodies;
  std::vector<std::pair<StringRef, StringRef>> names;
  for (StringRef start; !output.empty();) {
    StringRef line = consumeLine(output).ltrim();
    if (line.consume_front("OpName "))
      names.emplace_back(line.split(' ').first,
                         line.split('"').second.split('"').first);
    else if (line.contains(" = OpFunction "))
      start = line;
    else if (line.starts_with("OpFunctionEnd") && !start.empty())
      bodies[start.split(' ').first] = spanning(start, line);
  }
  // The names all stand before the first body, so after one function's checks
  // no further label could match.
  for (auto [id, name] : names)
    if (bodies.contains(id))
      return {{name.str(), name.str(), bodies[id]}};
  return {};
}

AsmFunctions findSelectionDags(StringRef output) {
  constexpr StringLiteral start = "Selected selection DAG: %bb.0 '";
  AsmFunctions functions;
  while (output.contains(start)) {
    output = output.split(start).second;
    StringRef name = consumeLine(output).split(':').first;
    auto [body, rest] = output.split("\nTotal amount of phi nodes to update");
    if (rest.empty())
      break;
    functions.push_back({name.str(), (name + ":").str(), body});
    output = rest;
  }
  return functions;
}

} // namespace recheck::formats
