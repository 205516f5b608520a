// Checks of LLVM IR, above the definitions in a C-like source.
#include "recheck/kinds/Registry.h"
#include "recheck/kinds/clang/Layout.h"
#include "recheck/kinds/common/IrSource.h"
#include "recheck/kinds/ir/IrKind.h"

namespace recheck {
namespace {

/// Keeps exactly one `//` between the functions of one source line, whether or
/// not they have checks.
class SharedLineWriter final : public Writer {
public:
  explicit SharedLineWriter(std::unique_ptr<Writer> inner)
      : inner(std::move(inner)) {}

  Error write(const Slot &slot, Lines &out) override {
    if (slot.line != 0 && slot.line == previousLine && !out.empty() &&
        !isBareComment(out.back()))
      out.push_back({"//"});
    previousLine = slot.line;
    return inner->write(slot, out);
  }

  Error finish(Lines &lines) override {
    usedPrefixes = inner->usedPrefixes;
    return inner->finish(lines);
  }

private:
  std::unique_ptr<Writer> inner;
  unsigned previousLine = 0;
};

class ClangKind final : public IrKind {
public:
  using IrKind::IrKind;

  Expected<Outline> outline(ArrayRef<Run> runs, const Context &context,
                            Diagnostics &diagnostics) const override {
    if (context.options.includeGeneratedFunctions)
      return outlineWithChecksAtEnd(context, IrLayout::Module);
    Labels labels(runs, context);
    std::optional<Places> places = findPlacesInText(runs, labels, context);
    if (!places)
      if (Error error = findPlacesInAst(runs, labels, context).moveInto(places))
        return error;
    return layOutSource(runs, *places, labels, context, diagnostics);
  }

  Expected<std::unique_ptr<Writer>> writer(ArrayRef<const Run *> runs,
                                           const Context &context,
                                           Repairs repairs) const override {
    Expected<std::unique_ptr<Writer>> inner =
        IrKind::writer(runs, context, repairs);
    if (!inner)
      return inner;
    return std::make_unique<SharedLineWriter>(std::move(*inner));
  }
};

} // namespace

const Kind &clangKind() {
  static const ClangKind kind({.id = KindId::Clang,
                               .syntax = Syntax::C,
                               .toolStage = Kind::Traits::Stage::First,
                               .outputFollowsLines = true});
  return kind;
}

} // namespace recheck
