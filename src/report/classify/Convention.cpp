// Which registers a function's signature gives a meaning. The counts are upper
// bounds: fixing a register too many only makes a renaming `different`.
#include "Machines.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

namespace recheck::report {
namespace {

constexpr uint64_t vectorBits = 128;

struct ValueType {
  /// 0 for a scalar.
  uint64_t elements = 0;
  uint64_t bits = 0;
  bool isFloat = false;
};

std::vector<ValueType> typesIn(StringRef text) {
  std::vector<ValueType> types;
  uint64_t elements = 0;
  while (!text.empty()) {
    StringRef token = consumePatternToken(text);
    if (token == "<")
      text.consumeInteger(10, elements);
    uint64_t bits = llvm::StringSwitch<uint64_t>(token)
                        .Cases({"half", "bfloat", "float"}, 32)
                        .Cases({"double", "ptr"}, 64)
                        .Cases({"fp128", "ppc_fp128", "x86_fp80"}, 128)
                        .Default(0);
    bool isFloat = bits != 0 && token != "ptr";
    if (bits != 0 ||
        (token.consume_front("i") && !token.getAsInteger(10, bits)))
      types.push_back({std::exchange(elements, 0), bits, isFloat});
  }
  return types;
}

uint64_t wordsFor(ArrayRef<ValueType> types, StringRef target) {
  uint64_t wordBits = target.split('-').first.contains("64") ? 64 : 32;
  uint64_t count = 0;
  for (const ValueType &type : types) {
    uint64_t words = llvm::divideCeil(type.bits, wordBits);
    count += std::max<uint64_t>(type.elements, 1) * words;
    // On a CPU, a pair may have to start in an even register.
    count += words > 1 && !target.starts_with("amdg") ? 1 : 0;
  }
  return count;
}

uint64_t vectorsFor(ArrayRef<ValueType> types) {
  uint64_t count = 0;
  for (const ValueType &type : types)
    if (type.elements == 0)
      count += type.isFloat ? 1 : 0;
    else if (!llvm::isPowerOf2_64(type.elements))
      count += type.elements;
    else
      count += llvm::divideCeil(
          type.elements * std::max<uint64_t>(type.bits, 8), vectorBits);
  return count;
}

/// Whether plain types and the C convention are all that there is to it.
bool isPlain(StringRef head, StringRef parameters, StringRef target) {
  auto isOdd = [](StringRef text) {
    return containsAny(text, {"{", "[", "...", "vscale", "inreg", "sret",
                              "byval", "nest", "swift", "target(", " x86_amx"});
  };
  return parameters.contains(')') && !isOdd(head) &&
         !containsAny(head, {"%", "cc ", " cc", "amdgpu_", "_pcs"}) &&
         !isOdd(parameters.rsplit(')').first) &&
         !containsAny(target, {"-win", "mingw", "cygwin", "uefi"});
}

/// `v0-7`, or a single name with no numbers to count.
struct Range {
  explicit Range(StringRef item) : stem(item) {
    if (!item.contains('-'))
      return;
    stem = consumeWhile(item, isLower);
    item.consumeInteger(10, first);
    item.drop_front().getAsInteger(10, end);
    ++end;
  }

  StringRef stem;
  unsigned first = 0;
  unsigned end = 0;
};

std::vector<std::string> familiesIn(StringRef list) {
  std::vector<std::string> families;
  for (StringRef item : llvm::split(list, ' ')) {
    Range range(item);
    if (range.end == 0)
      families.push_back(item.str());
    for (unsigned number = range.first; number < range.end; ++number)
      families.push_back((range.stem + Twine(number)).str());
  }
  return families;
}

} // namespace

bool isAmong(StringRef family, StringRef list) {
  return llvm::any_of(llvm::split(list, ' '), [&](StringRef item) {
    Range range(item);
    StringRef rest = family;
    unsigned number = 0;
    return family == item ||
           (rest.consume_front(range.stem) && !rest.getAsInteger(10, number) &&
            number >= range.first && number < range.end);
  });
}

std::vector<std::string> conventionalRegisters(const Convention &convention,
                                               StringRef target,
                                               StringRef definition,
                                               bool makesCalls) {
  auto [head, rest] = definition.split('@');
  // A kernel has its arguments in memory.
  if (head.contains("amdgpu_kernel") && !makesCalls)
    return {};
  StringRef parameters = rest.split('(').second;
  bool takesAll = makesCalls || !isPlain(head, parameters, target);

  std::vector<std::string> fixed;
  auto take = [&](StringRef lists, uint64_t count) {
    for (StringRef list : llvm::split(lists, "; ")) {
      std::vector<std::string> families = familiesIn(list);
      llvm::append_range(fixed, ArrayRef(families).take_front(
                                    takesAll ? families.size() : count));
    }
  };
  std::vector<ValueType> arguments = typesIn(parameters);
  std::vector<ValueType> results = typesIn(head);
  take(convention.arguments, wordsFor(arguments, target));
  take(convention.results, wordsFor(results, target));
  take(convention.vectorArguments, vectorsFor(arguments));
  take(convention.vectorResults, vectorsFor(results));
  return fixed;
}

} // namespace recheck::report
