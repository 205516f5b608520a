#include "recheck/kinds/ir/IrKind.h"

#include "recheck/kinds/Registry.h"
#include "recheck/kinds/common/IrSource.h"
#include "recheck/kinds/ir/IrFunctions.h"
#include "recheck/kinds/ir/IrWriter.h"

namespace recheck {

Expected<Units> IrKind::split(const Run &run, const Context &context) const {
  return findIrFunctions(run.output->text, context);
}

Expected<Outline> IrKind::outline(ArrayRef<Run> /*runs*/,
                                  const Context &context,
                                  Diagnostics & /*diagnostics*/) const {
  return outlineIrSource(context, IrLayout::Module);
}

Expected<std::unique_ptr<Writer>> IrKind::writer(ArrayRef<const Run *> runs,
                                                 const Context &context,
                                                 Repairs repairs) const {
  return makeIrWriter(runs, context, repairs);
}

std::optional<Unit> IrKind::reconcile(const Unit &kept, const Unit &next,
                                      const Context &context) const {
  if (differOnlyInArgumentNames(kept, next, context))
    return next;
  return std::nullopt;
}

const Kind &irKind() {
  static const IrKind kind({.id = KindId::IR,
                            .syntax = Syntax::IR,
                            .toolStage = Kind::Traits::Stage::Last});
  return kind;
}

} // namespace recheck
