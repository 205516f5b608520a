// Counts the registers that a function's arguments and results take. The counts
// are upper bounds: counting a register too many only makes a harmless renaming
// show as `different`.
#include "Convention.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

namespace recheck::report {
namespace {

constexpr uint64_t vectorBits = 128;

struct ValueType {
  /// The number of vector elements; 0 for a scalar.
  uint64_t elements = 0;
  uint64_t bits = 0;
  bool isFloat = false;
  bool isPointer = false;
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
      types.push_back(
          {std::exchange(elements, 0), bits, isFloat, token == "ptr"});
  }
  return types;
}

uint64_t wordsFor(ArrayRef<ValueType> types, StringRef target) {
  uint64_t wordBits = target.contains("64") ? 64 : 32;
  uint64_t count = 0;
  for (const ValueType &type : types) {
    // Count one register for a pointer, except on AMDGPU, whose pointers are
    // wider than its registers.
    uint64_t words = type.isPointer && !target.starts_with("amdg")
                         ? 1
                         : llvm::divideCeil(type.bits, wordBits);
    count += std::max<uint64_t>(type.elements, 1) * words;
    // Count one more register for a value that takes several, since a CPU's
    // convention may skip one to start a pair at an even register.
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

/// The parts of `define internal i32 @f(i32 %a) nounwind {`.
struct IrSignature {
  explicit IrSignature(StringRef definition) {
    std::tie(head, attributes) = definition.split('@');
    StringRef rest = attributes.split('(').second;
    size_t end = 0;
    for (unsigned depth = 1; end < rest.size(); ++end) {
      depth += rest[end] == '(' ? 1 : 0;
      if (rest[end] == ')' && --depth == 0)
        break;
    }
    isComplete = end < rest.size();
    parameters = rest.take_front(end);
    attributes = rest.substr(end);
  }

  /// Whether the signature is plain enough that its types tell how many
  /// registers it takes. That is not so with aggregates, varargs, `sret` and
  /// the like.
  bool hasPlainTypes() const {
    auto isOdd = [](StringRef text) {
      return containsAny(text, {"{", "[", "...", "vscale", "inreg", "sret",
                                "byval", "target(", " x86_amx"});
    };
    return !head.contains('%') && !isOdd(head) && !isOdd(parameters);
  }

  /// The calling convention: any word before the function's name that is not
  /// known as something else. A function with scalable vectors has another
  /// default than `ccc`.
  StringRef callingConvention() const {
    static const WordGlobList others(
        "define private internal external linkonce* weak* available_externally "
        "dso_* hidden protected default dllexport noundef zeroext signext "
        "inreg "
        "noalias nonnull align dereferenceable* range nofpclass [0-9]* i[0-9]* "
        "void ptr addrspace half bfloat float double *fp128 x86_fp80 target");
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(
        head.take_until([](char c) { return StringRef("<{[%(").contains(c); }),
        words);
    for (StringRef word : words)
      if (!others.match(word))
        return word;
    auto isScalable = [](StringRef text) {
      return containsAny(text, {"vscale", "target("});
    };
    return isScalable(head) || isScalable(parameters) ? "scalable" : "ccc";
  }

  /// Whether each attribute is known to leave the convention as it is.
  bool hasKnownAttributes() const {
    static const WordGlobList known(
        "target-cpu tune-cpu target-features frame-pointer *-vector-width "
        "*-fp-math* no-trapping-math less-precise-fpmad reciprocal-estimates "
        "use-soft-float no-jump-tables stack-protector-buffer-size amdgpu-* "
        "uniform-work-group-size");
    // `nest` and `swift*` parameters have registers of their own, and a `naked`
    // function may use any.
    if (containsAny(parameters, {" nest", " swift"}) ||
        attributes.contains("naked"))
      return false;
    for (StringRef rest = attributes; rest.contains('"');) {
      auto [before, quoted] = rest.split('"');
      StringRef word;
      std::tie(word, rest) = quoted.split('"');
      if (!before.ends_with("=") && !known.match(word))
        return false;
    }
    return true;
  }

  StringRef head;
  StringRef parameters;
  StringRef attributes;
  bool isComplete = false;
};

/// Whether the tables' conventions hold for the vendor, the operating system
/// and the environment of `triple`.
bool isKnownSystem(StringRef triple) {
  static const WordGlobList known(
      "unknown none pc apple amd ibm w64 64 linux gnu musl android* elf eabi "
      "darwin* macos* ios* {free,net,open}bsd* fuchsia aix* xcoff "
      "win32 windows msvc* mingw32 cygwin uefi amdhsa amdpal mesa mesa3d");
  return llvm::all_of(
      llvm::drop_begin(llvm::split(triple, '-')),
      [](StringRef part) { return part.empty() || known.match(part); });
}

/// Whether options or features, such as `+reserve-x9`, take registers out of
/// the convention.
bool reassignsRegisters(StringRef options) {
  return containsAny(options, {"reserve-", "call-saved-", "-ffixed-", "ipra",
                               "lp32e", "lp64e"}) ||
         containsAny(options.str() + " ", {"+e ", "+e,", "+e\""});
}

/// An item in a list of registers: a range such as `v0-7`, or a single name.
struct RegisterRange {
  explicit RegisterRange(StringRef item) : stem(item) {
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
    RegisterRange range(item);
    if (range.end == 0 && !item.empty())
      families.push_back(item.str());
    for (unsigned number = range.first; number < range.end; ++number)
      families.push_back((range.stem + Twine(number)).str());
  }
  return families;
}

} // namespace

bool isAmong(StringRef family, StringRef list) {
  return llvm::any_of(llvm::split(list, ' '), [&](StringRef item) {
    RegisterRange range(item);
    StringRef rest = family;
    unsigned number = 0;
    return family == item ||
           (rest.consume_front(range.stem) && !rest.getAsInteger(10, number) &&
            number >= range.first && number < range.end);
  });
}

const CallingConvention *
findConvention(const TargetFacts &machine,
               const FunctionTargetAndSignature &context) {
  IrSignature signature(context.definition);
  if (!signature.isComplete || !signature.hasKnownAttributes() ||
      !isKnownSystem(context.target) || reassignsRegisters(context.command) ||
      reassignsRegisters(signature.attributes))
    return nullptr;
  StringRef name = signature.callingConvention();
  auto found =
      llvm::find_if(machine.conventions, [&](const CallingConvention &row) {
        return row.triples.match(context.target) && row.names.match(name);
      });
  return found == machine.conventions.end() ? nullptr : &*found;
}

std::vector<std::string>
conventionalRegisters(const CallingConvention &convention,
                      const FunctionTargetAndSignature &context,
                      bool takesAll) {
  IrSignature signature(context.definition);
  takesAll |= !signature.hasPlainTypes();
  std::vector<std::string> fixed;
  auto take = [&](StringRef lists, uint64_t count) {
    for (StringRef list : llvm::split(lists, "; ")) {
      std::vector<std::string> families = familiesIn(list);
      llvm::append_range(fixed, ArrayRef(families).take_front(
                                    takesAll ? families.size() : count));
    }
  };
  std::vector<ValueType> arguments = typesIn(signature.parameters);
  std::vector<ValueType> results = typesIn(signature.head);
  take(convention.arguments, wordsFor(arguments, context.target));
  take(convention.results, wordsFor(results, context.target));
  take(convention.vectorArguments, vectorsFor(arguments));
  take(convention.vectorResults, vectorsFor(results));
  return fixed;
}

} // namespace recheck::report
