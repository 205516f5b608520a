// What people call the options that set RUN lines apart.

#include "recheck/merge/PrefixNames.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace recheck::merge {
namespace {

/// A longer option goes by its first word or its last.
constexpr size_t maxWordSize = 14;

using Words = std::vector<std::string>;

StringRef customaryName(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Case("x86_64", "x64")
      .Cases({"i386", "i486", "i586", "i686"}, "x86")
      .Case("riscv32", "rv32")
      .Case("riscv64", "rv64")
      .Case("loongarch32", "la32")
      .Case("loongarch64", "la64")
      .Case("powerpc", "ppc32")
      .Case("powerpc64", "ppc64")
      .Case("powerpc64le", "ppc64le")
      .Case("global-isel", "gisel")
      .Default(name);
}

void addWord(StringRef start, StringRef text, StringRef end, Words &words) {
  std::string word;
  for (char c : customaryName(text))
    if (llvm::isAlnum(c))
      word += llvm::toUpper(c);
    else if (c != '.' && !word.empty() && word.back() != '-')
      word += '-';
  StringRef name = StringRef(word).rtrim('-');
  if (name.size() > maxWordSize) {
    words.push_back((start + name.split('-').first + end).str());
    name = name.rsplit('-').second;
  }
  // A generation of AMD GPUs, such as gfx1100, is known as GFX11.
  if (name.starts_with("GFX") && name.size() > 5 && !name.contains('-'))
    words.push_back((start + name.drop_back(2) + end).str());
  if (!name.empty())
    words.push_back((start + name + end).str());
}

void addSwitch(StringRef name, bool on, Words &words) {
  name.consume_front("enable-");
  if (name.consume_front("disable-") || name.consume_front("no-") ||
      name.consume_front("fno-"))
    on = !on;
  if (name == "global-isel" && !on)
    words.emplace_back("SDAG");
  else
    addWord(on ? "" : "NO-", name, "", words);
}

bool namesTarget(StringRef option) {
  return llvm::is_contained({"mtriple", "triple", "target"}, option);
}

bool listsFeatures(StringRef option) {
  return option == "mattr" || option == "target-feature";
}

void addOption(StringRef name, StringRef value, Words &words) {
  if (value.empty() || value == "1" || value == "true") {
    addSwitch(name, true, words);
  } else if (value == "0" || value == "false") {
    addSwitch(name, false, words);
  } else if (consistsOf(value, isDigit)) {
    addWord("", name.substr(name.rfind('-') + 1), value, words);
  } else if (listsFeatures(name)) {
    for (StringRef feature : llvm::split(value, ','))
      addSwitch(feature.ltrim("+-"), !feature.starts_with("-"), words);
  } else {
    llvm::SmallVector<StringRef> parts;
    llvm::SplitString(value, parts, namesTarget(name) ? "-" : ",;()<> ");
    for (StringRef part : parts)
      if (part != "unknown" && part != "none")
        addWord("", part, "", words);
  }
}

} // namespace

Words wordsForOptions(ArrayRef<std::string> arguments) {
  Words words;
  while (!arguments.empty()) {
    StringRef argument = arguments.consume_front();
    if (!argument.starts_with("-"))
      continue;
    if (argument.consume_front("-D")) {
      addWord("", argument, "", words);
      continue;
    }
    auto [name, value] = argument.ltrim('-').split('=');
    if (value.empty() && !arguments.empty() &&
        (namesTarget(name) || listsFeatures(name) ||
         llvm::is_contained({"mcpu", "target-cpu", "target-abi", "passes", "x"},
                            name)))
      value = arguments.consume_front();
    // These say how a test is run, not what it tests.
    if (!llvm::is_contained({"o", "S", "verify-machineinstrs"}, name))
      addOption(name, value, words);
  }
  return words;
}

} // namespace recheck::merge
