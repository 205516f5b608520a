#include "recheck/verify/Warnings.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/DenseSet.h"

namespace recheck {
namespace {

void warnAboutIgnoredNames(const Run &run, llvm::StringSet<> &reported,
                           Diagnostics &diagnostics) {
  constexpr StringLiteral complaint = "' is not a recognized ";
  for (StringRef said :
       {StringRef(run.output->errors), StringRef(run.output->text)})
    for (size_t at = said.find(complaint); at != StringRef::npos;
         at = said.find(complaint, at + 1)) {
      StringRef name = said.take_front(at).rsplit('\'').second;
      StringRef what = said.drop_front(at + complaint.size()).split(' ').first;
      if (reported.insert(name).second)
        diagnostics.push_back(
            makeWarning(run.line(), "'{}' ignored the unknown {} '{}'",
                        run.compiler->name(), what, name)
                .withHint("the checks describe code generated without it"));
    }
}

/// A compiler takes an intrinsic that it does not know for a plain function.
void warnAboutIntrinsicCalls(const Run &run, const ExistingChecks &before,
                             llvm::StringSet<> &reported,
                             Diagnostics &diagnostics) {
  for (const Unit &unit : run.units) {
    StringRef body = unit.body;
    for (size_t at = body.find("llvm."); at != StringRef::npos;
         at = body.find("llvm.", at + 1)) {
      StringRef symbol = body.drop_front(at).take_while(
          [](char c) { return isWordChar(c) || c == '.'; });
      StringRef lead = body.slice(body.rfind('\n', at) + 1, at).rtrim('_');
      bool isOperand = lead.starts_with(" ") && lead.ends_with(" ") &&
                       !lead.trim().empty() && isAlpha(lead.trim().front());
      if (isOperand && reported.insert(symbol).second &&
          llvm::none_of(before.all(), [&](const CheckLine &check) {
            return check.pattern.contains(symbol);
          }))
        diagnostics.push_back(
            makeWarning(run.line(), "'{}' now calls the symbol '{}'", unit.name,
                        symbol)
                .withHint("the compiler may no longer know that intrinsic"));
    }
  }
}

} // namespace

void warnAboutOutput(ArrayRef<Run> runs, const ExistingChecks &before,
                     Diagnostics &diagnostics) {
  llvm::StringSet<> reported;
  for (const Run &run : runs) {
    warnAboutIgnoredNames(run, reported, diagnostics);
    if (run.kind->traits.id == KindId::Asm)
      warnAboutIntrinsicCalls(run, before, reported, diagnostics);
  }
}

void warnAboutRemovedChecks(const Context &before, ArrayRef<Line> after,
                            Diagnostics &diagnostics) {
  llvm::DenseSet<unsigned> kept;
  for (const CheckLine &check : before.existing.all()) {
    if (!check.isHandWritten())
      continue;
    if (kept.empty())
      for (const Line &line : after)
        kept.insert(line.number);
    const Line &line = before.lines[check.index];
    if (!kept.contains(line.number))
      diagnostics.push_back(
          makeWarning(line.number, "this hand-written check is removed: {}",
                      StringRef(line.text).trim())
              .withHint("to keep it, put it between 'UTC_ARGS: --disable' and "
                        "'UTC_ARGS: --enable' comments"));
  }
}

} // namespace recheck
