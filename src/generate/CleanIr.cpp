// The module is handled as text, a line at a time. Linking LLVM's IR library
// would tie us to one release of the language, and would lose the comments.
#include "CleanIr.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <array>

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"

namespace recheck::generate {
namespace {

using languages::consumeIrToken;
using languages::isNumbered;

constexpr auto moduleNoise = std::to_array<StringLiteral>(
    {"; ModuleID", "; Function Attrs:", "source_filename", "!llvm.ident ",
     "!llvm.module.flags ", "!llvm.commandline ", "!llvm.errno.tbaa ",
     "!llvm.linker.options ", "!opencl.ocl.version "});

constexpr auto targetAttributes = std::to_array<StringLiteral>(
    {"\"target-features\"", "\"target-cpu\"", "\"tune-cpu\""});

constexpr auto frontendAttributes = std::to_array<StringLiteral>(
    {"dso_local", "local_unnamed_addr", "mustprogress", "noundef", "ssp",
     "sspstrong", "uwtable", "\"frame-pointer\"", "\"min-legal-vector-width\"",
     "\"no-trapping-math\"", "\"stack-protector-buffer-size\""});

constexpr auto inferredAttributes = std::to_array<StringLiteral>(
    {"captures", "initializes", "memory", "nocallback", "nocapture", "nofree",
     "norecurse", "nosync", "range", "readnone", "readonly", "willreturn",
     "writeonly"});

/// Removes the `(...)` or `="..."` that follows an attribute's name.
StringRef consumeArgument(StringRef &text) {
  StringRef start = text;
  if (text.size() > 1 && text.consume_front("="))
    consumeIrToken(text);
  else if (text.starts_with("("))
    for (int depth = 0; !text.empty();) {
      StringRef token = consumeIrToken(text);
      depth += (token == "(" ? 1 : 0) - (token == ")" ? 1 : 0);
      if (depth == 0)
        break;
    }
  return start.drop_back(text.size());
}

class IrCleaner {
public:
  IrCleaner(StringRef module, const IrCleaningOptions &cleaning)
      : cleaning(cleaning) {
    for (StringRef line : splitLines(module)) {
      if (StringRef rest = languages::withoutIrComment(line).trim();
          rest.consume_front("attributes ") && rest.consume_back("}"))
        oldGroups[rest.split('=').first.trim()] = rest.split('{').second;
      else if (!isNoise(line.trim()))
        source.push_back(line);
    }
    for (StringRef line : source) {
      StringRef rest = line.ltrim();
      if (size_t number = 0; rest.consume_front("attributes #") &&
                             !rest.consumeInteger(10, number))
        firstGroup = std::max(firstGroup, number + 1);
    }
  }

  std::string run() {
    std::vector<std::string> code;
    std::vector<StringRef> nodes;
    for (StringRef line : source)
      if (isNumbered(line.split('=').first.trim(), "!"))
        nodes.push_back(line);
      else
        code.push_back(cleanLine(line));

    code.emplace_back();
    for (auto [index, group] : llvm::enumerate(newGroups))
      code.push_back("attributes #" + std::to_string(firstGroup + index) +
                     " = { " + group + " }");
    code.emplace_back();
    appendUsedNodes(nodes, code);

    std::string text;
    bool gap = false;
    for (const std::string &line : code) {
      if (!line.empty())
        text += (gap && !text.empty() ? "\n" : "") + line + "\n";
      gap = line.empty();
    }
    return text;
  }

private:
  bool isNoise(StringRef line) const {
    return startsWithAny(line, moduleNoise) ||
           (!cleaning.keepTriple && line.starts_with("target triple")) ||
           (!cleaning.keepLayout && line.starts_with("target datalayout"));
  }

  bool isUnwanted(StringRef attribute, StringRef line) const {
    // Always remove `optnone`, which would turn off the pass under test.
    if (attribute == "optnone" ||
        llvm::is_contained(
            llvm::drop_begin(targetAttributes, cleaning.keptTargetAttributes),
            attribute))
      return true;
    if (!cleaning.fromFrontend)
      return false;
    bool backendDefinition = cleaning.forBackend && line.starts_with("define");
    // Keep `nounwind` where it keeps unwind directives out of assembly.
    if (attribute == "nounwind")
      return !backendDefinition && !line.starts_with("declare");
    return llvm::is_contained(frontendAttributes, attribute) ||
           (backendDefinition &&
            llvm::is_contained(inferredAttributes, attribute));
  }

  /// Removes the unwanted attributes from `text`, which is either `line` or an
  /// attribute group that `line` uses.
  std::string withoutUnwanted(StringRef text, StringRef line) const {
    // Remove `noinline` together with `optnone`. It is only there because
    // `optnone` requires it.
    bool unoptimized = text.contains(" optnone");
    bool noLoopHints = cleaning.fromFrontend && cleaning.forBackend;
    std::string kept;
    while (!text.empty()) {
      if (noLoopHints && text.consume_front(", !llvm.loop !")) {
        consumeWhile(text, isDigit);
        continue;
      }
      StringRef token = consumeIrToken(text);
      bool unwanted =
          isUnwanted(token, line) || (unoptimized && token == "noinline");
      if (unwanted && StringRef(kept).ends_with(" ")) {
        kept.pop_back();
        consumeArgument(text);
      } else if (!token.starts_with("; preds = ")) {
        kept += token;
      }
    }
    return kept;
  }

  /// What to write for a reference to an attribute group on `line`.
  std::string spellGroup(StringRef group, StringRef line) {
    constexpr size_t longestInline = 32;
    // Drop the attributes from the declaration of an intrinsic, since LLVM sets
    // them itself.
    if (line.starts_with("declare ") && line.contains(" @llvm."))
      return "";
    std::string attributes =
        StringRef(withoutUnwanted(" " + group.str(), line)).trim().str();
    // Write short attributes inline, and keep a group for the rest. A global
    // variable needs a group, and so does an attribute such as `align=8`, which
    // is spelled differently inline.
    if (attributes.empty() ||
        (attributes.size() <= longestInline && !line.starts_with("@") &&
         !StringRef(attributes).contains('=')))
      return attributes;
    size_t number = llvm::find(newGroups, attributes) - newGroups.begin();
    if (number == newGroups.size())
      newGroups.push_back(std::move(attributes));
    return "#" + std::to_string(firstGroup + number);
  }

  std::string cleanLine(StringRef line) {
    std::string filtered = withoutUnwanted(line, line);
    std::string result;
    for (StringRef rest = filtered; !rest.empty();) {
      StringRef token = consumeIrToken(rest);
      auto group = oldGroups.find(token);
      std::string spelling = group == oldGroups.end()
                                 ? token.str()
                                 : spellGroup(group->second, line);
      if (spelling.empty() && StringRef(result).ends_with(" "))
        result.pop_back();
      result += spelling;
    }
    return StringRef(result).rtrim().str();
  }

  void appendUsedNodes(ArrayRef<StringRef> nodes,
                       std::vector<std::string> &code) const {
    llvm::StringMap<StringRef> definitions;
    for (StringRef node : nodes)
      definitions[node.split('=').first.trim()] = node;
    std::vector<StringRef> users = splitLines(cleaning.otherUsers);
    llvm::append_range(users, code);
    llvm::StringSet<> used;
    while (!users.empty()) {
      StringRef user = users.back();
      users.pop_back();
      while (!user.empty())
        if (StringRef token = consumeIrToken(user);
            isNumbered(token, "!") && used.insert(token).second)
          users.push_back(definitions.lookup(token));
    }
    for (StringRef node : nodes)
      if (used.contains(node.split('=').first.trim()))
        code.push_back(node.str());
  }

  const IrCleaningOptions &cleaning;
  std::vector<StringRef> source;
  llvm::StringMap<StringRef> oldGroups;
  std::vector<std::string> newGroups;
  /// The number of the first new attribute group. An old group that spans
  /// several lines keeps its number, so the new groups start above those.
  size_t firstGroup = 0;
};

} // namespace

std::string cleanIr(StringRef module, const IrCleaningOptions &cleaning) {
  return IrCleaner(module, cleaning).run();
}

bool hasUnnamedValues(StringRef module) {
  for (StringRef line : splitLines(module))
    while (!line.empty())
      if (isNumbered(consumeIrToken(line), "%"))
        return true;
  return false;
}

std::string copyFunctionComments(StringRef original, StringRef module) {
  llvm::StringMap<std::string> comments;
  std::string pending;
  for (StringRef line : splitLines(original)) {
    if (std::optional<languages::IrDefineLine> definition =
            languages::parseDefinition(line))
      comments[definition->name()] = pending;
    if (line.starts_with(";") || (line.empty() && !pending.empty()))
      pending += line.str() + "\n";
    else
      pending.clear();
  }
  std::string text;
  for (StringRef line : splitLines(module)) {
    if (std::optional<languages::IrDefineLine> definition =
            languages::parseDefinition(line))
      text += comments.lookup(definition->name());
    text += line.str() + "\n";
  }
  return text;
}

} // namespace recheck::generate
