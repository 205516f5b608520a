#include "IrType.h"

#include "recheck/languages/ir/IrInstruction.h"
#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringSwitch.h"

namespace recheck::generate::vary {
namespace {

using languages::splitIrList;
using languages::splitIrWords;

StringRef zeroOf(const IrType &type) {
  if (type.isFloatingPoint())
    return llvm::StringSwitch<StringRef>(type.element)
        .Case("fp128", "0xL00000000000000000000000000000000")
        .Case("x86_fp80", "0xK00000000000000000000")
        .Case("ppc_fp128", "0xM00000000000000000000000000000000")
        .Default("0.0");
  if (type.element.starts_with("ptr"))
    return "null";
  return type.integerWidth() == 1 ? "false" : "0";
}

bool isScalarLiteral(StringRef text) {
  return llvm::is_contained({"true", "false", "null", "poison", "undef"},
                            text) ||
         (!text.empty() && (isDigit(text.front()) || text.front() == '-'));
}

} // namespace

IrType IrType::parse(StringRef text) {
  std::vector<StringRef> words = splitIrWords(text);
  if (words.empty())
    return {};
  if (words.size() > 1 && words[1].starts_with("addrspace("))
    return {spanning(words[0], words[1]).str()};
  StringRef inside = words[0];
  if (inside.starts_with("<{") || !inside.consume_front("<"))
    return {words[0].str()};
  IrType type;
  type.isScalable = inside.consume_front("vscale x ");
  inside.consumeInteger(10, type.lanes);
  inside.consume_back(">");
  type.element = inside.split('x').second.trim();
  return type;
}

IrType IrType::integer(unsigned width) { return {fmt::format("i{}", width)}; }

bool IrType::isFloatingPoint() const {
  return llvm::is_contained(
      {"half", "bfloat", "float", "double", "fp128", "x86_fp80", "ppc_fp128"},
      element);
}

unsigned IrType::integerWidth() const {
  StringRef text = element;
  unsigned width = 0;
  return text.consume_front("i") && !text.getAsInteger(10, width) ? width : 0;
}

IrType IrType::withElement(StringRef other) const {
  return {other.str(), lanes, isScalable};
}

std::string IrType::str() const {
  return isVector() ? fmt::format("<{}{} x {}>", isScalable ? "vscale x " : "",
                                  lanes, element)
                    : element;
}

std::string IrType::mangled() const {
  std::string name = llvm::StringSwitch<std::string>(element)
                         .Case("half", "f16")
                         .Case("bfloat", "bf16")
                         .Case("float", "f32")
                         .Case("double", "f64")
                         .Case("fp128", "f128")
                         .Case("x86_fp80", "f80")
                         .Default(element);
  std::erase_if(name, [](char c) { return !isWordChar(c); });
  return isVector()
             ? fmt::format("{}v{}{}", isScalable ? "nx" : "", lanes, name)
             : name;
}

std::optional<IrConstant> IrConstant::parse(StringRef text,
                                            const IrType &type) {
  if (text == "zeroinitializer")
    return zero(type);
  if (isScalarLiteral(text))
    return IrConstant{{text.str()}};
  if (!(text.consume_front("splat (") && text.consume_back(")")) &&
      !(text.consume_front("<") && text.consume_back(">")))
    return std::nullopt;
  IrConstant constant;
  for (StringRef lane : splitIrList(text))
    if (!isScalarLiteral(constant.lanes.emplace_back(lane.rsplit(' ').second)))
      return std::nullopt;
  if (constant.lanes.empty())
    return std::nullopt;
  if (llvm::all_equal(constant.lanes))
    constant.lanes.resize(1);
  return constant;
}

IrConstant IrConstant::zero(const IrType &type) {
  return {{zeroOf(type).str()}};
}

IrConstant IrConstant::splat(const llvm::APInt &number) {
  if (number.getBitWidth() == 1)
    return {{number.isOne() ? "true" : "false"}};
  return {{llvm::toString(number, 10, /*Signed=*/true)}};
}

std::optional<llvm::APInt> IrConstant::asInteger(const IrType &type) const {
  unsigned width = type.integerWidth();
  if (lanes.size() != 1 || width == 0)
    return std::nullopt;
  StringRef text = lanes.front();
  if (text == "true" || text == "false")
    return llvm::APInt(1, text == "true" ? 1 : 0);
  bool isNegative = text.consume_front("-");
  llvm::APInt magnitude;
  if (text.getAsInteger(10, magnitude))
    return std::nullopt;
  magnitude = magnitude.zextOrTrunc(width);
  return isNegative ? -magnitude : magnitude;
}

std::string IrConstant::str(const IrType &type) const {
  if (lanes.size() > 1)
    return fmt::format("<{0} {1}>", type.element,
                       llvm::join(lanes, ", " + type.element + " "));
  const std::string &lane = lanes.front();
  if (!type.isVector() || lane == "poison" || lane == "undef")
    return lane;
  return lane == zeroOf(type) || lane == "0.000000e+00"
             ? "zeroinitializer"
             : fmt::format("splat ({} {})", type.element, lane);
}

} // namespace recheck::generate::vary
