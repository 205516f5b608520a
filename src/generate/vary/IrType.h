// Types and constants of LLVM IR, as text.
#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/ADT/APInt.h"

#include <optional>
#include <string>
#include <vector>

namespace recheck::generate::vary {

/// A scalar type, or a vector of one. Any other type counts as a scalar.
struct IrType {
  /// The `i8` of `<2 x i8>`.
  std::string element;
  /// The number of vector elements; 0 for a scalar.
  unsigned lanes = 0;
  bool isScalable = false;

  /// Reads the type at the start of `text`, as in `<2 x i8> noundef`.
  static IrType parse(StringRef text);
  static IrType integer(unsigned width);

  bool operator==(const IrType &) const = default;

  bool isVector() const { return lanes != 0; }
  bool isFloatingPoint() const;
  /// The width of an integer element; 0 for any other.
  unsigned integerWidth() const;
  /// This type with the element type `other`, and the same number of lanes.
  IrType withElement(StringRef other) const;

  std::string str() const;
  /// The type as the name of an intrinsic spells it: `v2i8` or `f32`.
  std::string mangled() const;
};

/// A literal such as `5`, `splat (i8 5)` or `<i8 5, i8 poison>`.
struct IrConstant {
  /// The text of each lane. A scalar or a splat has one.
  std::vector<std::string> lanes;

  /// Parses a literal. Nothing for a variable, a global or a constant
  /// expression.
  static std::optional<IrConstant> parse(StringRef text, const IrType &type);
  static IrConstant zero(const IrType &type);
  static IrConstant splat(const llvm::APInt &number);

  /// The number, if this is an integer or a splat of one.
  std::optional<llvm::APInt> asInteger(const IrType &type) const;
  std::string str(const IrType &type) const;
};

} // namespace recheck::generate::vary
