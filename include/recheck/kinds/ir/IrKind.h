#pragma once

#include "recheck/kinds/Kind.h"

namespace recheck {

/// Checks of LLVM IR, in a test written in LLVM IR.
class IrKind : public Kind {
public:
  using Kind::Kind;

  Expected<Units> split(const Run &run, const Context &context) const override;
  Expected<Outline> outline(ArrayRef<Run> runs, const Context &context,
                            Diagnostics &diagnostics) const override;
  Expected<std::unique_ptr<Writer>> writer(ArrayRef<const Run *> runs,
                                           const Context &context,
                                           Repairs repairs) const override;
  std::optional<Unit> reconcile(const Unit &kept, const Unit &next,
                                const Context &context) const override;
};

} // namespace recheck
