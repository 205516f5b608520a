// Output in which no label starts a function: PTX, SPIR-V and
// `-debug-only=isel`.

#include "AsmFunctions.h"

#include "../common/Scrub.h"
#include "recheck/support/Regex.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/MapVector.h"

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

struct SpirVFunction {
  StringRef id;
  StringRef name;
  /// The function's text, from its `OpFunction` to its `OpFunctionEnd`.
  StringRef text;
};

/// Finds the functions that SPIR-V output defines, in the order of their
/// bodies. `firstNamed` becomes the id of the one whose `OpName` comes first.
std::vector<SpirVFunction> scanSpirV(StringRef output, StringRef &firstNamed) {
  std::vector<SpirVFunction> functions;
  llvm::MapVector<StringRef, StringRef> names;
  StringRef start;
  // Whether the current function has an `OpLabel`. One without is only
  // imported, and is left out.
  bool hasBlock = false;
  while (!output.empty()) {
    StringRef line = consumeLine(output).ltrim();
    if (line.consume_front("OpName ")) {
      names.try_emplace(line.split(' ').first,
                        line.split('"').second.rsplit('"').first);
    } else if (line.contains(" = OpFunction ")) {
      start = line;
    } else if (line.ends_with(" = OpLabel")) {
      hasBlock = !start.empty();
    } else if (line.starts_with("OpFunctionEnd") &&
               std::exchange(hasBlock, false)) {
      StringRef id = start.split(' ').first;
      StringRef name =
          names.contains(id) ? names[id] : start.split(beginComment).second;
      if (!name.empty())
        functions.push_back({id, name, spanning(start, line)});
    }
  }

  llvm::StringSet<> ids;
  ids.insert_range(llvm::map_range(functions, std::mem_fn(&SpirVFunction::id)));
  for (StringRef id : llvm::reverse(llvm::make_first_range(names)))
    if (ids.contains(id))
      firstNamed = id;
  return functions;
}

} // namespace

std::string functionInUnusualLabel(StringRef pattern) {
  if (pattern.consume_front(".csect .") && pattern.consume_back("[PR]"))
    return pattern.str();
  if (!pattern.contains(" = OpFunction "))
    return ptxFunctionName(pattern).str();
  StringRef name = pattern.split(beginComment).second;
  return name.consume_back(")?}}") ? replaceAll(name, "\\", "") : name.str();
}

AsmFunctions findPtxFunctions(StringRef output, bool withParameters) {
  AsmFunctions functions;
  while (!output.empty()) {
    StringRef line = consumeLine(output);
    StringRef name = ptxFunctionName(line);
    if (name.empty())
      continue;
    StringRef label = withParameters ? spanning(line, name) : name;
    const char *parameters = output.begin();
    for (line = line.substr(name.end() - line.begin());
         !line.contains(')') && !output.empty();)
      line = consumeLine(output);
    if (line.ends_with(";") || output.starts_with(";"))
      continue;
    // The body ends at the `-- End function` comment, or at the closing brace
    // if the output has no comments.
    size_t brace = output.find("\n}");
    size_t comment = output.take_front(brace).find("// -- End function");
    size_t end = comment != StringRef::npos ? comment : brace;
    StringRef body = output.take_front(end).rtrim();
    if (withParameters)
      body = spanning({parameters, 0}, body);
    std::string squeezed;
    appendAsmLine(label, squeezed);
    functions.push_back({name.str(), squeezed + "(", body, end != comment});
    output = output.substr(end);
  }
  return functions;
}

/// LLVM's script uses a function's `OpName` line for its `-LABEL`. All `OpName`
/// lines stand before the first body, so that works only for the first function
/// with checks. The others get their `OpFunction` line as the label.
AsmFunctions findSpirVFunctions(StringRef output,
                                function_ref<bool(StringRef)> isWanted) {
  StringRef firstNamed;
  AsmFunctions functions;
  bool followsChecks = false;
  for (auto [id, name, text] : scanSpirV(output, firstNamed)) {
    if (id == firstNamed && !followsChecks) {
      functions.push_back({name.str(), name.str(), text});
      continue;
    }
    std::string label;
    appendAsmLine(consumeLine(text), label);
    // If the `OpFunction` line has no comment with the function's name, add
    // that comment to the label as an optional regex. The label must carry the
    // name, since SPIR-V's ids shift.
    std::string pattern =
        StringRef(label).contains(beginComment)
            ? ""
            : ("{{( ; " + beginComment + escapeRegex(name) + ")?}}").str();
    functions.push_back({name.str(), std::move(label), text, id != firstNamed,
                         std::move(pattern)});
    followsChecks |= isWanted(name);
  }
  return functions;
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
