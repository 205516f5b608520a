#include "recheck/formats/OutputSyntax.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringSwitch.h"

namespace recheck::formats {

bool isKnownMachineFlag(StringRef word, const testfile::Quirks &quirks) {
  return llvm::StringSwitch<bool>(word)
      .Cases({"frame-setup", "frame-destroy", "nnan", "ninf", "nsz", "arcp",
              "contract", "afn", "reassoc", "nuw", "nsw", "exact", "nofpexcept",
              "nomerge", "disjoint"},
             true)
      .Cases({"unpredictable", "noconvergent", "nneg", "nusw", "samesign",
              "inbounds"},
             quirks.miFlagsOf22)
      .Cases({"lr-split", "nonnull"}, quirks.miFlagsOf23)
      .Default(false);
}

bool isMachineFlag(StringRef word) {
  return isKnownMachineFlag(word, {.miFlagsOf22 = true, .miFlagsOf23 = true});
}

bool declaresFunction(StringRef text) {
  return startsWithAny(text, {"declare ", "define ", "define{{", "declare{{"});
}

bool isScalarType(StringRef word) { return startsWithAny(word, {"i", "f"}); }

std::pair<StringRef, StringRef> splitAssemblyComment(StringRef line) {
  if (startsWithAny(line, {"#", "//", ";", "@ ", "! ", "@APP", "@NO_APP"}))
    return {"", line.ltrim("#/;@! ")};
  size_t first = StringRef::npos;
  for (StringRef marker : {" # ", " ## ", " // ", " ; ", " @ ", " ! "})
    first = std::min(first, line.find(marker));
  return {line.take_front(first), line.substr(first).ltrim("#/;@! ")};
}

bool opensConstantPool(StringRef pattern) {
  return startsWithAny(pattern, {"[[CPI", "[[$CPI"}) &&
         pattern.contains("CPI[0-9]+_") && pattern.contains("]]:");
}

bool standsAboveLabel(StringRef pattern) {
  return pattern.starts_with("Function Attrs:") || opensConstantPool(pattern);
}

StringRef withoutAnnotations(StringRef instruction) {
  return instruction.take_front(
      splitAssemblyComment(instruction).first.split(", !dbg ").first.size());
}

StringRef withoutTreeBranch(StringRef node) {
  std::ignore = node.consume_front("|-") || node.consume_front("`-");
  return node;
}

bool isAddressOrLocation(StringRef field) {
  return field.starts_with("0x") || field.contains("sloc") ||
         consistsOf(field.rsplit(':').second.rtrim('>'), isDigit);
}

} // namespace recheck::formats
