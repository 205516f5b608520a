// Reads the checks of assembly as statements: instructions with their operands
// and effects, labels and remarks.
#include "Convention.h"
#include "FixedNames.h"
#include "OperandAccess.h"
#include "recheck/report/AssemblyText.h"
#include "targets/PowerNumbers.h"

#include "recheck/formats/OutputSyntax.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/DenseSet.h"

namespace recheck::report {
namespace {

using Dialect = TargetFacts::Dialect;
using StatementKind = StatementReadFromChecks::StatementKind;

/// LLVM's scripts put this in place of the operands that a comment explains.
constexpr StringLiteral scrubbedOperands = "{{.*#+}}";

/// Whether a line is a comment or a directive known to have no effect on the
/// code. Any other comment may be what a test is about, as `; NumVgprs: 32` is.
bool isRemark(StringRef code, StringRef comment) {
  if (code.empty())
    return startsWithAny(comment, {"%bb.", "kill:", "implicit-def:", "fixup ",
                                   "-- Begin", "-- End"}) ||
           comment.contains(" Loop");
  return startsWithAny(code, {".cfi_", ".p2align", ".align", ".loc ", ".file ",
                              ".size ", ".type "});
}

bool isSpillComment(StringRef comment) {
  return containsAny(comment, {"Spill", "Reload"});
}

bool hasView(const StatementReadFromChecks &statement, char view) {
  return StringRef(statement.shape.text)
      .contains(std::string{TokensWithoutNames::nameMark, view, ' '});
}

/// Drops the function's number from the label of a constant pool or a jump
/// table. The 3 of `.LCPI3_0` only counts the functions above.
std::string withoutFunctionNumber(StringRef label) {
  auto [stem, index] = label.rsplit('_');
  if (!stem.contains("CPI") && !stem.contains("JTI"))
    return label.str();
  return (stem.rtrim("0123456789") + "_" + index).str();
}

void addNumbers(TokensWithoutNames &shape, StringRef text) {
  while (!text.empty()) {
    StringRef before =
        consumeWhile(text, [](char c) { return !isWordChar(c) && c != '%'; });
    StringRef word = consumeWhile(
        text, [](char c) { return isWordChar(c) || c == '.' || c == '%'; });
    if (!word.empty() && isDigit(word.front()))
      shape.add((before.ends_with("-") ? "-" : "") + word.str());
  }
}

/// The target whose table is to read these checks. A RUN line may leave the
/// target to the host, or ask for Intel's syntax, which no table describes.
StringRef dialectTarget(Checks checks, StringRef target) {
  auto anyHas = [&](ArrayRef<StringLiteral> marks) {
    return llvm::any_of(checks, [&](const Check *check) {
      return containsAny(formats::splitAssemblyComment(check->pattern).first,
                         marks);
    });
  };
  if (machineFor(target).dialect == Dialect::X86)
    return anyHas({" ptr [", " eax", " rax", " ecx", " rcx"}) ? "" : target;
  return target.empty() && anyHas({"%ea", "%rax", "%rdi", "%edi", "%xmm",
                                   "retq", "callq"})
             ? "x86_64"
             : target;
}

class AssemblyReader {
public:
  AssemblyReader(const TargetFacts &machine,
                 const FunctionTargetAndSignature &context)
      : context(context), machine(machine) {}

  CodeReadFromChecks read(Checks checks) {
    while (!checks.empty()) {
      const Check &check = *checks.front();
      readLine(check, consumeCheck(checks));
    }
    orderByFlags();
    fixNames(listing, labels, machine, context);
    for (const std::string &family : suspects)
      listing.fix(family);
    listing.finish();
    return std::move(listing);
  }

private:
  void readLine(const Check &check, const std::string &line) {
    auto [code, comment] = formats::splitAssemblyComment(line);
    // A line with only a comment such as `# xmm0 = [1,2]` continues the comment
    // of the instruction above it.
    if (code.empty() && comment.contains(" = ") && !inInlineAssembly &&
        !check.isHandWritten() && !listing.statements.empty() &&
        listing.statements.back().isInstruction())
      return addComment(listing.statements.back().comment, comment);

    StatementReadFromChecks &statement =
        listing.add(check, code.empty() ? line : code.str());
    bool isInline = inInlineAssembly;
    if (code.empty() && startsWithAny(comment, {"APP", "ASMSTART"}))
      isInline = inInlineAssembly = true;
    if (code.empty() && startsWithAny(comment, {"NO_APP", "ASMEND"}))
      inInlineAssembly = false;

    bool isVerbatim = isInline || check.isHandWritten();
    OpcodeAndOperands mnemonic = findMnemonic(code);
    if (!mnemonic.opcode.empty() &&
        check.kind != filecheck::DirectiveKind::Label) {
      readInstruction(statement, code, mnemonic, comment);
      statement.traits |= isInline ? Barrier : 0U;
    } else if (!isVerbatim && isRemark(code, comment)) {
      statement.role = StatementKind::Remark;
      statement.opcode = (code.empty() ? comment : code).take_until(isBlank);
      // Compare a `.cfi_` directive by its whole text, since unwinding depends
      // on the registers that it names. Of other such lines, only the numbers
      // count.
      if (code.starts_with(".cfi_"))
        statement.shape.add(code);
      else
        addNumbers(statement.shape, line);
    } else if (!isVerbatim && code.ends_with(":")) {
      statement.role = StatementKind::Label;
      addTokens(statement.shape, code, writes);
    } else {
      addTokens(statement.shape, line, reads);
    }
    if (isInline || !statement.isInstruction() || restrictsRegisters(statement))
      for (const Operand &operand : statement.shape.operands)
        listing.names[operand.name].isFixed |= !labels.contains(operand.name);
  }

  void readInstruction(StatementReadFromChecks &statement, StringRef code,
                       OpcodeAndOperands mnemonic, StringRef comment) {
    statement.role = StatementKind::Instruction;
    statement.opcode = mnemonic.opcode;
    auto [known, isNew] = traitsByOpcode.try_emplace(mnemonic.opcode);
    if (isNew)
      known->second = machine.traitsOf(mnemonic.opcode.lower());
    statement.traits = known->second | (code.starts_with("lock") ? Atomic : 0U);

    std::vector<StringRef> operands = splitOperands(mnemonic.operands);
    PowerPcOperands power;
    if (machine.dialect == Dialect::Power) {
      power = namePowerRegisters(mnemonic.opcode, operands);
      operands.assign(power.named.begin(), power.named.end());
      statement.traits |= power.suspects.empty() ? 0U : Barrier;
      llvm::append_range(suspects, power.suspects);
    }
    statement.shape.add(code.drop_back(mnemonic.operands.size()).rtrim());
    if (mnemonic.operands.starts_with(scrubbedOperands)) {
      readScrubbed(statement, mnemonic.operands);
    } else {
      statement.traits |= traitsOfAddresses(machine, statement, operands);
      for (size_t index = 0; index < operands.size(); ++index) {
        addTokens(statement.shape, operands[index],
                  accessOf(machine, statement, operands, index));
        statement.shape.add(",");
      }
    }
    addComment(statement.comment, comment);
    if (context.spillComments != nullptr)
      if (auto known = context.spillComments->find(code);
          known != context.spillComments->end())
        comment = known->second;
    findSpill(statement, comment);
    findCall(statement, mnemonic.operands);
    findHiddenState(statement, mnemonic.operands, operands.size());
    orderByFrame(statement, isSpillComment(comment));
  }

  /// Whether the instruction could not be encoded with just any registers.
  /// Those of an Arm list must be consecutive, and X86's `%ah` or Arm's
  /// multiplication by a lane allows only low ones.
  bool restrictsRegisters(const StatementReadFromChecks &statement) const {
    if (machine.dialect == Dialect::X86)
      return hasView(statement, 'h');
    StringRef text = statement.text;
    return machine.dialect == Dialect::Arm &&
           (text.split("{ ").second.split('}').first.contains(',') ||
            (text.contains('[') &&
             containsAny(statement.opcode, {"mul", "ml", "dot"})));
  }

  /// Reads the comment that stands for an instruction's operands in a check
  /// such as `movsd {{.*#+}} xmm0 = mem[0],zero`.
  void readScrubbed(StatementReadFromChecks &statement, StringRef operands) {
    auto [destination, sources] = operands.split(" = ");
    addTokens(statement.shape, destination, writes);
    statement.shape.add("=");
    addTokens(statement.shape, sources, reads);
    statement.traits |= (destination.contains("mem") ? Stores : 0U) |
                        (sources.contains("mem") ? Loads : 0U);
  }

  void findSpill(StatementReadFromChecks &statement, StringRef comment) {
    bool isPush =
        machine.dialect == Dialect::X86 && statement.opcode.starts_with("push");
    inPrologue &= isPush || StringRef(statement.text).ends_with("bp");
    bool savesRegister = isPush && inPrologue && !statement.has(Loads) &&
                         !statement.shape.operands.empty();
    if (savesRegister || isSpillComment(comment))
      statement.traits = (statement.traits & ~(Loads | Stores)) | SharesState |
                         (comment.contains("Reload") ? 0U : Spills);
    else if (isPush)
      statement.traits |= Stores;
  }

  /// Marks a call, and finds its callee. A branch that leaves the function is a
  /// call too.
  void findCall(StatementReadFromChecks &statement, StringRef operands) {
    bool leaves = statement.has(Branches) && !statement.has(Returns) &&
                  !containsAny(operands, {"{{", "[["}) &&
                  llvm::none_of(statement.shape.operands, [&](Operand operand) {
                    return labels.contains(operand.name);
                  });
    if (!leaves && !statement.has(Calls))
      return;
    statement.traits |= Barrier | Implicit;
    statement.callee = symbolIn(operands);
    if (!statement.callee.empty())
      statement.traits = (statement.traits & ~Branches) | Calls;
  }

  void findHiddenState(StatementReadFromChecks &statement, StringRef operands,
                       size_t operandCount) {
    StringRef opcode = statement.opcode;
    // These X86 instructions are tied to particular registers: `imul` with one
    // operand multiplies `%eax`, and a shift or rotate takes its count only
    // from `%cl`.
    if (machine.dialect == Dialect::X86 &&
        ((opcode.starts_with("imul") && operandCount == 1) ||
         (startsWithAny(opcode, {"sh", "sa", "ro"}) &&
          operands.starts_with("%cl,"))))
      statement.traits |= Implicit;
    if (statement.has(UnderstoodWithFloats) && hasView(statement, 'f'))
      statement.traits |= Understood;
    // Treat as unknown an instruction that uses SME's `za` array or an SVE
    // range such as `{ z0.s - z3.s }`. Both stand for registers that the text
    // does not name.
    if (machine.dialect == Dialect::Arm &&
        (operands.starts_with("za") ||
         containsAny(operands, {"{za", " za", " - "})))
      statement.traits &= ~Understood;
    if (statement.has(Implicit | Fences) || !statement.has(Understood) ||
        writesUnknownRegister(statement) ||
        (machine.dialect == Dialect::Amdgpu &&
         containsAny(operands, {"exec", "m0", "scc"})))
      statement.traits |= Barrier;
    if (machine.registers && !machine.registers->vectorViews.empty() &&
        llvm::none_of(machine.registers->vectorViews,
                      [&](char view) { return hasView(statement, view); })) {
      statement.traits &= ~Vector;
      if (statement.has(CheapWithoutVectors))
        statement.traits |= Cheap;
    }
    if (statement.has(SharesState))
      listing.addHidden(statement, "state");
    if (context.hasOrderedAccess && statement.has(Loads | Stores))
      listing.addHidden(statement, "memory");
  }

  /// Whether the instruction seems to have no effect at all. It then presumably
  /// writes a register that the reader does not recognize, such as
  /// `flat_scratch_lo` or `%fs`.
  static bool writesUnknownRegister(const StatementReadFromChecks &statement) {
    return !statement.has(Stores | SharesState | OnlyReads) &&
           llvm::none_of(statement.shape.operands,
                         std::mem_fn(&Operand::isWritten));
  }

  /// Keeps an access to the stack frame in order with spills, since it may use
  /// the same slot, and with writes to the stack pointer, which may free that
  /// slot.
  void orderByFrame(StatementReadFromChecks &statement, bool usesSlot) {
    if (!machine.registers)
      return;
    bool isAccess = statement.has(Loads | Stores);
    bool pointsIntoFrame = false;
    bool movesFrame = usesSlot;
    for (const Operand &operand : statement.shape.operands) {
      bool isOfFrame = isAmong(listing.names[operand.name].spelling,
                               machine.registers->frame);
      movesFrame |= isOfFrame && operand.isWritten;
      pointsIntoFrame |=
          operand.isRead && (isOfFrame || framePointers.contains(operand.name));
    }
    for (const Operand &operand : statement.shape.operands)
      if (pointsIntoFrame && !isAccess && !usesSlot && operand.isWritten &&
          !operand.isHidden)
        framePointers.insert(operand.name);
    if (movesFrame || (pointsIntoFrame && isAccess))
      listing.addHidden(statement, "frame", movesFrame);
  }

  /// Adds an instruction's comment to the tokens that are compared: all of
  /// `# xmm0 = [1,2]`, but only the number of `# 8-byte Spill`.
  void addComment(TokensWithoutNames &shape, StringRef comment) {
    if (comment.contains('=') || comment.contains('['))
      addTokens(shape, comment, reads);
    else
      addNumbers(shape, comment);
  }

  void addTokens(TokensWithoutNames &shape, StringRef text, Operand access) {
    while (!(text = text.ltrim()).empty()) {
      if (StringRef label = consumeLocalLabel(text); !label.empty()) {
        access.name = listing.nameFor(withoutFunctionNumber(label));
        labels.insert(access.name);
        shape.add(access, "label");
        continue;
      }
      StringRef token = consumePatternToken(text);
      if (StringRef name = listing.readCapture(token, shape); !name.empty()) {
        access.name = listing.nameFor(("[[" + name).str());
        shape.add(access);
      } else if (!addRange(shape, token, text, access) &&
                 !addRegister(shape, token, access)) {
        shape.add(token);
      }
    }
  }

  bool addRegister(TokensWithoutNames &shape, StringRef word, Operand access) {
    std::optional<Register> found = machine.registers && isLower(word.front())
                                        ? machine.registers->parse(word)
                                        : std::nullopt;
    if (!found)
      return false;
    access.name = listing.nameFor(found->family);
    // Count AMDGPU's carry register `vcc` as written in any operand position,
    // since an instruction may write it there.
    access.isWritten |= found->family == "vcc";
    shape.add(access, found->view);
    if (found->isExtended)
      listing.names[access.name].encoding = 1;
    return true;
  }

  /// Adds the registers of an AMDGPU range such as `v[0:3]`, whose brackets
  /// start `rest`. False if there is no such range.
  bool addRange(TokensWithoutNames &shape, StringRef bank, StringRef &rest,
                Operand access) {
    constexpr unsigned longestRange = 32;
    StringRef text = rest;
    unsigned first = 0;
    unsigned last = 0;
    if (machine.dialect != Dialect::Amdgpu ||
        !llvm::is_contained({"v", "s", "a", "ttmp"}, bank) ||
        !text.consume_front("[") || text.consumeInteger(10, first) ||
        !text.consume_front(":") || text.consumeInteger(10, last) ||
        last - first >= longestRange)
      return false;
    // Record the alignment of the range's first register, which a renaming must
    // keep. Some GPUs need a range to start at an even register, or at a
    // multiple of four.
    listing.names[listing.nameFor((bank + Twine(first)).str())].encoding =
        first % (bank == "s" && last - first > 1 ? 4 : 2);
    for (unsigned step = 0; step <= last - first; ++step)
      addRegister(shape, (bank + Twine(first + step)).str(), access);
    rest = text;
    return true;
  }

  /// Keeps the instructions that set or read condition flags in their order.
  /// That matters only if a later instruction reads flags, or may jump to one
  /// that does.
  void orderByFlags() {
    bool areRead = false;
    for (StatementReadFromChecks &statement :
         llvm::reverse(listing.statements)) {
      areRead |= statement.has(ReadsFlags | Branches);
      if (areRead && statement.has(SetsFlags | ReadsFlags))
        listing.addHidden(statement, "flags");
    }
  }

  const FunctionTargetAndSignature &context;
  const TargetFacts &machine;
  CodeReadFromChecks listing;
  llvm::StringMap<unsigned> traitsByOpcode;
  llvm::DenseSet<unsigned> labels;
  /// Registers that have been computed from the stack pointer.
  llvm::DenseSet<unsigned> framePointers;
  /// Registers that the bare numbers of an unknown PowerPC opcode may stand
  /// for. They must not be renamed.
  std::vector<std::string> suspects;
  bool inInlineAssembly = false;
  bool inPrologue = true;
};

} // namespace

CodeReadFromChecks
readAssembly(Checks checks, const FunctionTargetAndSignature &surroundings) {
  return AssemblyReader(machineFor(dialectTarget(checks, surroundings.target)),
                        surroundings)
      .read(checks);
}

void findSpillComments(Checks checks, llvm::StringMap<std::string> &comments) {
  for (const Check *check : checks) {
    if (!isSpillComment(check->pattern))
      continue;
    Checks one(check);
    std::string line = consumeCheck(one);
    auto [code, comment] = formats::splitAssemblyComment(line);
    if (isSpillComment(comment))
      comments.try_emplace(code, comment);
  }
}

} // namespace recheck::report
