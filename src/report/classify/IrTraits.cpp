#include "IrTraits.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringSwitch.h"

namespace recheck::report {
namespace {

/// Guesses from its name what an unknown operation does to memory.
unsigned traitsByName(StringRef name) {
  if (containsAny(name, {"atomic", "cmpxchg"}))
    return Atomic | Loads | Stores;
  if (containsAny(name, {"fence", "barrier"}))
    return Fences;
  if (containsAny(name, {"store", "scatter", "write", "memcpy", "memmove",
                         "memset", ".stx", ".stlx", ".strex", ".stlex"}))
    return Stores;
  if (containsAny(name, {"load", "gather", "read", ".ld"}))
    return Loads;
  return 0;
}

/// The function that an instruction calls: the first `@name`, if a bracket
/// follows it.
StringRef calleeIn(StringRef operation) {
  auto [before, rest] = operation.split('@');
  StringRef name = rest.take_until([](char c) { return c == '(' || c == ' '; });
  return rest.drop_front(name.size()).starts_with("(") ? name : "";
}

/// Gives one key for `foo.1` and for its capture `[[FOO_1:.*]]`.
std::string calleeKeyOf(StringRef callee) {
  if (callee.consume_front("[["))
    return callee.take_while(isWordChar).lower();
  std::string key = callee.lower();
  std::ranges::replace_if(key, std::not_fn(isWordChar), '_');
  return key;
}

/// Whether `text` has a vector type: `<4 x i32>`, `<vscale x 2 x s64>` or
/// MLIR's `vector<4xf32>`.
bool mentionsVector(StringRef text) {
  for (size_t at = text.find('<'); at != StringRef::npos;
       at = text.find('<', at + 1))
    if (StringRef rest = text.substr(at + 1);
        text.take_front(at).ends_with("vector") || rest.starts_with("vscale") ||
        (!consumeWhile(rest, isDigit).empty() && rest.starts_with(" x ")))
      return true;
  return false;
}

unsigned traitsOfIr(StringRef opcode, bool hasResult, StringRef operation,
                    StringRef callee) {
  unsigned ordering =
      containsAny(operation.split(',').first, {" atomic ", " volatile "})
          ? Atomic
          : 0U;
  // A call of an `llvm.*` intrinsic does not count as a call; its effect on
  // memory is guessed from its name. One that returns nothing, and is not a
  // hint such as `llvm.assume`, is assumed to store.
  unsigned call = Calls | SharesState;
  if (callee.starts_with("llvm.lifetime.")) {
    call = Loads | Barrier;
  } else if (containsAny(callee, {"llvm.assume", "noalias.scope"})) {
    call = Loads | SharesState;
  } else if (callee.starts_with("llvm.")) {
    call = traitsByName(callee);
    call |= SharesState | (call == 0 && !hasResult ? Stores : 0U);
  }
  return llvm::StringSwitch<unsigned>(opcode)
      .Case("load", Loads | ordering)
      .Case("store", Stores | ordering)
      .Cases({"atomicrmw", "cmpxchg"}, Atomic | Loads | Stores)
      .Case("va_arg", Loads | Stores)
      .Case("fence", Fences)
      // Divisions and `alloca`s must not move across a call. A division may
      // trap, while the call may never return; and `llvm.stackrestore` frees
      // the `alloca`s made since its `llvm.stacksave`.
      .Cases({"sdiv", "udiv", "srem", "urem", "alloca"}, SharesState)
      .Case("call", call)
      .Cases({"invoke", "callbr"}, call | Barrier)
      .Case("br", operation.contains(',') ? Branches : Barrier)
      .Cases({"switch", "indirectbr"}, Branches)
      .Cases({"ret", "return", "resume", "unreachable"}, Returns)
      .Cases({"landingpad", "catchpad", "cleanuppad", "catchswitch", "catchret",
              "cleanupret"},
             Barrier)
      .Default(hasResult ? 0U : Barrier);
}

unsigned traitsOfMemoryOperands(StringRef opcode, StringRef operation) {
  auto [operands, memory] = operation.split(" :: ");
  unsigned traits = (memory.contains("load ") ? Loads : 0U) |
                    (memory.contains("store ") ? Stores : 0U);
  if (containsAny(memory, {"volatile ", " monotonic", " acquire", " release",
                           " acq_rel", " seq_cst"}))
    traits |= Atomic;
  // An access of an unnamed stack slot after register allocation is a spill or
  // a reload.
  StringRef slot = memory.split(" %stack.").second;
  if (!consumeWhile(slot, isDigit).empty() && !slot.starts_with(".") &&
      !operands.contains("[[") && !opcode.starts_with("G_"))
    return SharesState | ((traits & Stores) != 0 ? Spills : 0U);
  return traits;
}

unsigned traitsOfMir(StringRef opcode, bool hasResult, StringRef operation) {
  std::string name = opcode.lower();
  if (containsAny(name, {"callstack", "label", "inlineasm", "waitcnt"}))
    return Barrier;
  if (containsAny(name, {"call", "tcret", "tail"}) ||
      containsAny(operation, {"csr_", "CustomRegMask"}))
    return Calls;
  if (operation.contains("%bb.") && !opcode.ends_with("PHI"))
    return Branches;
  if (containsAny(opcode, {"RET", "Ret", "ENDPGM", "BLR"}))
    return Returns;
  if (operation.contains(" :: "))
    return traitsOfMemoryOperands(opcode, operation);
  if (unsigned traits = traitsByName(name))
    return traits;
  if (!hasResult)
    return operation.contains("implicit-def") && !opcode.contains('m') &&
                   !opcode.starts_with("PUSH")
               ? 0U
               : Stores;
  if (opcode.starts_with("ST"))
    return Stores;
  if (opcode.contains("SIDE_EFFECTS"))
    return SharesState | Loads;
  return startsWithAny(opcode, {"LD", "LW", "LH", "LB", "DS_"}) ||
                 opcode.contains("rm")
             ? Loads
             : 0U;
}

unsigned traitsOfMlir(StringRef opcode, bool hasResult, StringRef operation) {
  if (containsAny(opcode, {"yield", "return", "terminator"}))
    return Returns;
  if (opcode.ends_with("br") || opcode.ends_with("switch"))
    return Branches;
  unsigned region = operation.ends_with("{") ? Barrier : 0U;
  if (opcode.contains("call"))
    return Calls | region;
  if (unsigned traits = traitsByName(opcode))
    return traits | region;
  if (startsWithAny(opcode, {"arith.", "math.", "index.", "complex.", "tensor.",
                             "vector.", "affine.apply"}) &&
      !opcode.ends_with(".print"))
    return region;
  // Assume that an operation of any other MLIR dialect touches memory: that it
  // loads if it has a result, and stores if not.
  return SharesState | region | (hasResult ? Loads : Stores);
}

bool isUndefined(StringRef opcode, StringRef operation) {
  if (opcode == "ret")
    return operation.ends_with(" poison") || operation.ends_with(" undef");
  if (opcode == "br")
    return startsWithAny(operation, {"br i1 poison", "br i1 undef"});
  if (opcode == "store")
    return operation.contains(" poison, ptr") ||
           operation.contains("ptr poison");
  return opcode.ends_with("unreachable") || opcode.ends_with(".poison");
}

} // namespace

void findIrTraits(StatementReadFromChecks &statement, StringRef results,
                  StringRef operation) {
  StringRef opcode = statement.opcode;
  StringRef callee = calleeIn(operation);
  bool hasResult = !results.empty();
  if (opcode.contains('.'))
    statement.traits = traitsOfMlir(opcode, hasResult, operation);
  else if (llvm::any_of(opcode, isUpper))
    statement.traits = traitsOfMir(opcode, hasResult, operation);
  else
    statement.traits = traitsOfIr(opcode, hasResult, operation, callee);

  if (operation.starts_with("musttail"))
    statement.traits |= Barrier;
  if (isUndefined(opcode, operation))
    statement.traits |= Undefined;
  // Extracting, inserting or copying elements does not count as a vector
  // instruction, since scalarized code does that too.
  std::string name = opcode.lower();
  if (mentionsVector(statement.text) && !statement.has(Returns) &&
      !containsAny(name,
                   {"extract", "insert", "unmerge", "build_vector", "copy"}))
    statement.traits |= Vector;
  if (statement.has(Calls))
    statement.callee = calleeKeyOf(callee);
  if (callee.starts_with("llvm.dbg.")) {
    statement.role = StatementReadFromChecks::StatementKind::Other;
    statement.traits = 0;
  }
}

} // namespace recheck::report
