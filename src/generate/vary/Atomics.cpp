// Variants of `atomicrmw`, `cmpxchg`, `fence`, and atomic loads and stores.

#include "Variants.h"
#include "recheck/support/Format.h"

namespace recheck::generate::vary {
namespace {

/// Maps each memory ordering and each `atomicrmw` operation to its replacement
/// in a variant. Orderings become `seq_cst`, which is valid on any atomic.
constexpr auto nearAtomicWords =
    std::to_array<std::pair<StringLiteral, StringLiteral>>({
        {"unordered", "seq_cst"},
        {"monotonic", "seq_cst"},
        {"acquire", "seq_cst"},
        {"release", "seq_cst"},
        {"acq_rel", "seq_cst"},
        {"seq_cst", "monotonic"},
        {"add", "sub"},
        {"sub", "add"},
        {"and", "nand"},
        {"nand", "and"},
        {"or", "xor"},
        {"xor", "or"},
        {"max", "umax"},
        {"umax", "max"},
        {"min", "umin"},
        {"umin", "min"},
        {"fadd", "fsub"},
        {"fsub", "fadd"},
        {"fmax", "fmin"},
        {"fmin", "fmax"},
    });

} // namespace

Variants changeAtomics(const ExampleFunction &example) {
  Variants variants;
  for (auto [index, statement] : llvm::enumerate(example.function.body)) {
    StringRef text = statement.text();
    StringRef opcode = statement.parse().opcode;
    if (!llvm::is_contained({"atomicrmw", "cmpxchg", "fence", "load", "store"},
                            opcode))
      continue;
    for (StringRef word : languages::splitIrWords(text)) {
      word = word.rtrim(',');
      const auto *near = llvm::find_if(nearAtomicWords, [&](const auto &pair) {
        return pair.first == word;
      });
      // Skip a word that `(` follows. It starts a constant expression, as in
      // `store i64 add (...)`, and is not the atomic operation.
      if (near == nearAtomicWords.end() ||
          text.substr(word.end() - text.begin()).starts_with(" ("))
        continue;
      StringRef other =
          opcode == "fence" && word == "seq_cst" ? "acq_rel" : near->second;
      variants.push_back(example.startVariant(
          fmt::format("{}_{}", example.function.labelOf(index), other),
          fmt::format("{} uses {} instead of {}.", statement.describe(), other,
                      word)));
      variants.back().function.body[index] = IrStatement(
          text.str().replace(word.begin() - text.begin(), word.size(), other));
    }
  }
  return variants;
}

} // namespace recheck::generate::vary
