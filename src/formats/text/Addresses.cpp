#include "Addresses.h"

#include "recheck/support/Text.h"

namespace recheck::formats::text {
namespace {

using Numbers = llvm::DenseSet<StringRef>;

constexpr StringLiteral digitsPattern = "[0-9a-f]+";
/// No heap starts lower.
constexpr size_t leastDigits = 6;

/// The numbers that are spelled as `%p` would. Offsets into a file mostly have
/// capitals, or zeros in front.
std::vector<StringRef> pointersIn(StringRef text) {
  auto isLowerHex = [](char c) { return llvm::isHexDigit(c) && !isUpper(c); };
  std::vector<StringRef> pointers;
  for (size_t at = text.find("0x"); at != StringRef::npos;
       at = text.find("0x", at + 2)) {
    StringRef word = text.drop_front(at).take_while(llvm::isAlnum);
    StringRef digits = word.drop_front(2);
    if ((at == 0 || !llvm::isAlnum(text[at - 1])) &&
        digits.size() >= leastDigits && digits.front() != '0' &&
        consistsOf(digits, isLowerHex))
      pointers.push_back(word);
  }
  return pointers;
}

/// An address that varies cannot be in the test, as input or as an old check.
Numbers numbersOfTest(const Context &context) {
  Numbers numbers;
  for (const Line &line : context.lines)
    numbers.insert_range(pointersIn(line.text));
  return numbers;
}

/// clang gives the address of each node. Knowing that saves the second run, and
/// holds on a machine that does not randomise addresses.
bool isSyntaxTree(StringRef output) {
  return output.contains("Decl 0x") || output.contains(R"("id": "0x)");
}

Expected<Numbers> numbersThatVary(const Run &run, exec::Runner &runner) {
  Numbers varying;
  // Then there is nothing to compare, and the trial on a copy has to tell.
  if (!run.source->check.inputFile.empty())
    return varying;
  Expected<PipelineResult> again =
      runner.runBeside(*run.source, run.source->producers);
  if (!again)
    return again.takeError();
  std::vector<StringRef> first = pointersIn(run.actualOutput->text);
  std::vector<StringRef> second = pointersIn(again->output);
  if (first.size() == second.size())
    for (auto [one, other] : llvm::zip(first, second))
      if (one != other)
        varying.insert(one);
  return varying;
}

StringRef lastWordOf(StringRef text) {
  size_t start = text.size();
  while (start > 0 && isWordChar(text[start - 1]))
    --start;
  StringRef word = text.drop_front(start);
  return !word.empty() && isAlpha(word.front()) ? word : "";
}

/// `COUNT` for `VarDecl 0x1 <col:1> col:5 count 'int'`, and else the word
/// before the address.
std::string subjectOf(StringRef address, StringRef line) {
  StringRef before(line.begin(), address.begin() - line.begin());
  StringRef after = line.drop_front(before.size() + address.size());
  StringRef name =
      after.contains(" '") ? lastWordOf(after.split(" '").first) : "";
  if (llvm::is_contained({"", "implicit", "referenced", "used"}, name))
    name = lastWordOf(before.rtrim(" \t\"':=(<"));
  return StringRef(llvm::convertToSnakeFromCamelCase(name)).upper();
}

} // namespace

Expected<Addresses> Addresses::learn(ArrayRef<StringRef> lines, const Run &run,
                                     const Context &context,
                                     exec::Runner &runner) {
  Addresses addresses;
  const Numbers &known = context.once(numbersOfTest);
  for (StringRef line : lines)
    for (StringRef number : pointersIn(line))
      if (!known.contains(number))
        addresses.varying.insert(number);
  if (!addresses.varying.empty() && !isSyntaxTree(run.actualOutput->text))
    if (Error error = numbersThatVary(run, runner).moveInto(addresses.varying))
      return error;
  return addresses;
}

void Addresses::find(StringRef line, Holes &holes) const {
  if (varying.empty())
    return;
  for (StringRef number : pointersIn(line))
    if (varying.contains(number))
      holes.push_back({number, ("0x{{" + digitsPattern + "}}").str()});
}

void Addresses::capture(ArrayRef<StringRef> lines,
                        llvm::MutableArrayRef<Holes> holes) const {
  llvm::DenseMap<StringRef, unsigned> mentions;
  for (const Holes &ofLine : holes)
    for (const Hole &hole : ofLine)
      if (varying.contains(hole.text))
        ++mentions[hole.text];

  llvm::DenseMap<StringRef, std::string> variables;
  llvm::StringMap<unsigned> namesakes;
  auto patternFor = [&](StringRef address, StringRef line) {
    auto [variable, isNew] = variables.try_emplace(address);
    if (!isNew)
      return fmt::format("[[{}]]", variable->second);
    std::string subject = subjectOf(address, line);
    unsigned count = ++namesakes[subject];
    // The ending keeps it from being a prefix, or a keyword of lit.
    variable->second =
        fmt::format("{}{}ADDR{}", subject, subject.empty() ? "" : "_",
                    count == 1 ? "" : std::to_string(count));
    return fmt::format("[[{}:0x{}]]", variable->second, digitsPattern);
  };
  for (auto [line, ofLine] : llvm::zip(lines, holes))
    for (Hole &hole : ofLine)
      if (mentions.lookup(hole.text) > 1)
        hole.pattern = patternFor(hole.text, line);
}

} // namespace recheck::formats::text
