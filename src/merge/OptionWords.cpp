// Turns a compiler's options into words for prefix names: `-mtriple=riscv32`
// gives `RV32`.

#include "recheck/merge/Vocabulary.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/TargetParser/TargetParser.h"

#include <array>

namespace recheck::merge {
namespace {

/// An option with a longer name than this is shortened to its first word or its
/// last few.
constexpr size_t maxWordSize = 14;

StringRef customaryName(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Cases({"x86_64", "x86-64"}, "x64")
      .Cases({"i386", "i486", "i586", "i686"}, "x86")
      .Case("riscv32", "rv32")
      .Case("riscv64", "rv64")
      .Case("loongarch32", "la32")
      .Case("loongarch64", "la64")
      .Case("powerpc", "ppc32")
      .Case("powerpc64", "ppc64")
      .Case("powerpc64le", "ppc64le")
      .Case("amdgcn", "gcn")
      .Case("global-isel", "gisel")
      .Case("real-true16", "true16")
      .Case("wavefrontsize32", "w32")
      .Case("wavefrontsize64", "w64")
      .Case("avx", "avx1")
      .Case("sse", "sse1")
      .Case("force-vector-width", "vf")
      .Case("force-vector-interleave", "ic")
      .Default(name);
}

std::string toCapitals(StringRef text) {
  std::string word;
  for (char c : replaceAll(text, "++", "xx")) {
    // Drop a separator before a digit, so that `sm_70` becomes `SM70`. Between
    // two numbers, keep it as `_`.
    if (isDigit(c) && word.ends_with('-')) {
      word.pop_back();
      word += isDigit(word.back()) ? "_" : "";
    }
    if (llvm::isAlnum(c))
      word += llvm::toUpper(c);
    else if (c != '.' && !word.empty() && word.back() != '-')
      word += '-';
  }
  return StringRef(word).rtrim('-').str();
}

void addWord(StringRef start, StringRef text, OptionWords &words) {
  text.consume_front("x86-64-");
  std::string capitals = toCapitals(customaryName(text));
  StringRef name = capitals;
  if (name.size() > maxWordSize) {
    // Skip a first word that only names the option's target or pass, or is as
    // vague as `USE`.
    if (!startsWithAny(name, {"AARCH64-", "AMDGPU-", "ARM-", "EXPERIMENTAL-",
                              "FORCE-", "LOOP-", "MIPS-", "NVPTX-", "PPC-",
                              "PREFER-", "RISCV-", "SLP-", "USE-", "X86-"}))
      words.push_back((start + name.split('-').first).str());
    while (name.size() > maxWordSize && name.contains('-'))
      name = name.split('-').second;
  }
  if (!name.empty())
    words.push_back((start + name).str());
}

void addSwitch(StringRef name, bool on, OptionWords &words) {
  name.consume_front("enable-");
  if (name.consume_front("disable-") || name.consume_front("no-") ||
      name.consume_front("fno-"))
    on = !on;
  if (name == "global-isel" && !on)
    words.emplace_back("SDAG");
  else if (name == "real-true16" && !on)
    words.emplace_back("FAKE16");
  else
    addWord(on ? "" : "NO-", name, words);
}

/// What an option selects. A prefix name has its words in this order.
enum OptionCategory : uint8_t {
  Triple,
  Processor,
  Features,
  Other,
  OptionCategoryCount
};

OptionCategory topicOf(StringRef option) {
  return llvm::StringSwitch<OptionCategory>(option)
      .Cases({"mtriple", "triple", "target", "march"}, Triple)
      .Cases({"mcpu", "target-cpu"}, Processor)
      .Cases({"mattr", "target-feature"}, Features)
      .Default(Other);
}

void addOption(StringRef name, StringRef value, OptionWords &words) {
  OptionCategory topic = topicOf(name);
  // AMD's GPUs go by their generation: gfx1100 is GFX11, and tonga is GFX8.
  if (topic == Processor && !value.starts_with("generic") &&
      llvm::AMDGPU::getIsaVersion(value).Major != 0)
    words.push_back("GFX" +
                    std::to_string(llvm::AMDGPU::getIsaVersion(value).Major));
  if (value.empty() || value == "1" || value == "true") {
    addSwitch(name, true, words);
  } else if (value == "0" || value == "false") {
    addSwitch(name, false, words);
  } else if (consistsOf(value, isDigit)) {
    name = customaryName(name);
    addWord("", (name.substr(name.rfind('-') + 1) + "-" + value).str(), words);
  } else if (topic == Features) {
    for (StringRef feature : llvm::split(value, ','))
      addSwitch(feature.ltrim("+-"), !feature.starts_with("-"), words);
  } else {
    llvm::SmallVector<StringRef> parts;
    llvm::SplitString(value, parts, topic == Triple ? "-" : ",;()<> ");
    for (StringRef part : parts)
      if (!llvm::is_contained({"amd", "gnu", "none", "pc", "unknown"}, part))
        addWord("", part, words);
  }
}

} // namespace

OptionWords wordsForOptions(ArrayRef<std::string> arguments) {
  std::array<OptionWords, OptionCategoryCount> byTopic;
  while (!arguments.empty()) {
    StringRef argument = arguments.consume_front();
    if (!argument.starts_with("-"))
      continue;
    if (argument.consume_front("-D")) {
      addWord("", argument, byTopic[Other]);
      continue;
    }
    auto [name, value] = argument.ltrim('-').split('=');
    if (value.empty() && !arguments.empty() &&
        (topicOf(name) != Other ||
         llvm::is_contained({"passes", "run-pass", "target-abi", "x"}, name)))
      value = arguments.consume_front();
    // Skip the options that say how a test is run, not what it tests.
    if (!llvm::is_contained(
            {"o", "S", "global-isel-abort", "verify-machineinstrs"}, name))
      addOption(name, value, byTopic[topicOf(name)]);
  }
  OptionWords words;
  for (const OptionWords &some : byTopic)
    llvm::append_range(words, some);
  return words;
}

} // namespace recheck::merge
