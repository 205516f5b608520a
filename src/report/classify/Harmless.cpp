// Shows that a change only renames or reorders. It guesses which old
// instruction became which new one, and then checks the guess: one renaming
// must fit all operands, and each operand must read the result of the same
// write as before.
#include "Harmless.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/Hashing.h"

#include <map>

namespace recheck::report {
namespace {

using StatementKind = StatementReadFromChecks::StatementKind;

/// An instruction or other line of code that has an effect, with the write that
/// each of its operands sees.
struct StatementWithReachingWrites {
  const StatementReadFromChecks *statement;
  /// For each operand, how often its name has been written before.
  std::vector<unsigned> versions;
};

using VersionedStatements = std::vector<StatementWithReachingWrites>;

VersionedStatements stepsOf(const CodeReadFromChecks &listing) {
  VersionedStatements steps;
  std::vector<unsigned> writes(listing.names.size());
  for (const StatementReadFromChecks &statement : listing.statements) {
    if (statement.role == StatementKind::Remark)
      continue;
    steps.push_back({&statement});
    for (const Operand &operand : statement.shape.operands)
      steps.back().versions.push_back(writes[operand.name]);
    for (const Operand &operand : statement.shape.operands)
      writes[operand.name] += operand.isWritten ? 1 : 0;
  }
  return steps;
}

/// A one-to-one map from old to new names of registers and values. A name with
/// a meaning outside the function, such as an argument's, must map to itself.
class OneToOneRenaming {
public:
  OneToOneRenaming(const CodeReadFromChecks &olds,
                   const CodeReadFromChecks &news)
      : olds(olds), news(news), forward(olds.names.size(), none),
        backward(news.names.size(), none) {}

  bool extend(const TokensWithoutNames &from, const TokensWithoutNames &to) {
    return from.text == to.text &&
           std::ranges::equal(
               from.operands, to.operands,
               [&](Operand a, Operand b) { return extend(a.name, b.name); });
  }

private:
  static constexpr unsigned none = UINT_MAX;

  bool extend(unsigned from, unsigned to) {
    if (forward[from] != none || backward[to] != none)
      return forward[from] == to;
    const RegisterOrValueName &was = olds.names[from];
    const RegisterOrValueName &is = news.names[to];
    forward[from] = to;
    backward[to] = from;
    return was.spelling == is.spelling ||
           (!was.isFixed && !is.isFixed && was.encoding == is.encoding);
  }

  const CodeReadFromChecks &olds;
  const CodeReadFromChecks &news;
  std::vector<unsigned> forward;
  std::vector<unsigned> backward;
};

/// Whether `is` is the statement `was` under `renaming`, which is extended to
/// fit. A comment that only `is` has makes no difference.
bool becomes(const StatementReadFromChecks &was,
             const StatementReadFromChecks &is, OneToOneRenaming &renaming) {
  return was.role == is.role && was.flags == is.flags &&
         was.traits == is.traits && was.referents == is.referents &&
         (is.check->continues() || !was.check->continues()) &&
         renaming.extend(was.shape, is.shape) &&
         (was.comment.text.empty() || renaming.extend(was.comment, is.comment));
}

bool isSubsequence(ArrayRef<StringRef> some, ArrayRef<StringRef> all) {
  for (StringRef item : all)
    if (!some.empty() && some.front() == item)
      some.consume_front();
  return some.empty();
}

/// The `.cfi_` directives, each with a hash of the opcodes above it that
/// ignores their order. A signal can start unwinding at any instruction, so
/// moving an instruction across such a directive is not harmless.
std::vector<std::pair<StringRef, uint64_t>>
unwindDirectivesOf(const CodeReadFromChecks &listing) {
  std::vector<std::pair<StringRef, uint64_t>> directives;
  uint64_t opcodesAbove = 0;
  for (const StatementReadFromChecks &statement : listing.statements)
    if (statement.isInstruction())
      opcodesAbove += llvm::hash_value(statement.opcode);
    else if (statement.opcode.starts_with(".cfi_"))
      directives.emplace_back(statement.shape.text, opcodesAbove);
  return directives;
}

/// Whether a comment or a directive without effect, such as `.p2align 4`, now
/// has another number, or has changed places with a line that starts with the
/// same word. Merely adding or removing such lines does not count.
bool changesRemark(const CodeReadFromChecks &olds,
                   const CodeReadFromChecks &news) {
  std::map<StringRef, std::array<std::vector<StringRef>, 2>> byKind;
  for (const CodeReadFromChecks *listing : {&olds, &news})
    for (const StatementReadFromChecks &statement : listing->statements)
      if (statement.role == StatementKind::Remark &&
          !statement.shape.text.empty())
        byKind[statement.opcode][listing == &olds ? 0 : 1].emplace_back(
            statement.shape.text);
  return llvm::any_of(llvm::make_second_range(byKind), [](const auto &sides) {
    return !isSubsequence(sides[0], sides[1]) &&
           !isSubsequence(sides[1], sides[0]);
  });
}

/// A key for pairing statements by their text. Two loads from
/// `{{[0-9]+}}(%esp)` may differ in what the pattern hides, so they must stay
/// in their order.
uint64_t spellingOf(const StatementReadFromChecks &statement) {
  return llvm::hash_value(
      containsAny(statement.text, {"{{[", "{{.*}}", "{{.+}}"})
          ? statement.shape.text
          : statement.text);
}

uint64_t valueOf(const StatementReadFromChecks &statement) {
  return statement.value;
}

/// Whether the new statements are the old ones, reordered within their blocks.
/// Statements with the same block and key are paired in their order.
bool isReordering(const CodeReadFromChecks &olds,
                  const CodeReadFromChecks &news, VersionedStatements from,
                  VersionedStatements to,
                  uint64_t (*keyOf)(const StatementReadFromChecks &)) {
  for (VersionedStatements *steps : {&from, &to})
    std::ranges::stable_sort(
        *steps, {}, [&](const StatementWithReachingWrites &step) {
          return std::pair(step.statement->block, keyOf(*step.statement));
        });
  OneToOneRenaming renaming(olds, news);
  return std::ranges::equal(
      from, to,
      [&](const StatementWithReachingWrites &was,
          const StatementWithReachingWrites &is) {
        return was.statement->block == is.statement->block &&
               was.versions == is.versions &&
               becomes(*was.statement, *is.statement, renaming);
      });
}

} // namespace

std::optional<ChangeClass> findHarmlessClass(const CodeReadFromChecks &olds,
                                             const CodeReadFromChecks &news) {
  VersionedStatements from = stepsOf(olds);
  VersionedStatements to = stepsOf(news);
  if (from.size() != to.size() || changesRemark(olds, news) ||
      unwindDirectivesOf(olds) != unwindDirectivesOf(news))
    return std::nullopt;

  OneToOneRenaming renaming(olds, news);
  bool isSameText = true;
  if (std::ranges::equal(from, to,
                         [&](const StatementWithReachingWrites &was,
                             const StatementWithReachingWrites &is) {
                           isSameText &=
                               was.statement->text == is.statement->text;
                           return becomes(*was.statement, *is.statement,
                                          renaming);
                         }))
    return isSameText ? ChangeClass::OtherLines : ChangeClass::Renamed;
  if (olds.keepsOrder || news.keepsOrder)
    return std::nullopt;
  if (isReordering(olds, news, from, to, spellingOf) ||
      isReordering(olds, news, from, to, valueOf))
    return ChangeClass::Reordered;
  return std::nullopt;
}

} // namespace recheck::report
