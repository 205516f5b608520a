#include "Symbols.h"

#include "recheck/support/Text.h"

#include "llvm/Demangle/Demangle.h"

#include <cstdlib>
#include <memory>

namespace recheck::languages {
namespace {

std::optional<std::string> itaniumSpelling(StringRef symbol) {
  if (startsWithAny(symbol, {"_ZZ", "_ZT", "_ZG"}) || symbol.contains('.'))
    return "";
  // Keep the string in a variable, since the demangler goes on pointing into
  // its input.
  std::string input = symbol.str();
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(input.c_str()))
    return std::nullopt;
  std::unique_ptr<char, void (*)(void *)> name(
      demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  if (!name)
    return std::nullopt;
  return name.get();
}

/// The source name in a Microsoft-mangled symbol. Nothing for operators and
/// templates, which start with `??` and are not worth decoding.
std::optional<std::string> microsoftSpelling(StringRef symbol) {
  StringRef name = symbol.drop_front().split('@').first;
  if (!consistsOf(name, isWordChar))
    return std::nullopt;
  return name.str();
}

} // namespace

std::optional<std::string> spellingOf(StringRef symbol) {
  // A leading `\1` marks a name that was decorated or given by an asm label.
  if (symbol.starts_with("\1"))
    return std::nullopt;
  std::optional<std::string> name =
      symbol.starts_with("_Z")  ? itaniumSpelling(symbol)
      : symbol.starts_with("?") ? microsoftSpelling(symbol)
                                : symbol.str();
  for (StringRef added : {"__device_stub__", "__regcall3__", "__regcall4__"})
    if (name && name->starts_with(added))
      name->erase(0, added.size());
  return name;
}

std::string variantKeyOf(StringRef symbol) {
  symbol.consume_front("\1");
  return llvm::demangle(symbol.take_front(symbol.find('.', 1)));
}

} // namespace recheck::languages
