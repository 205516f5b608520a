#include "recheck/review/Session.h"

#include "recheck/report/MarkedDiff.h"
#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"

namespace recheck::review {
namespace {

using report::FunctionChange;

constexpr StringLiteral help =
    R"(a, y  accept: write this function's new checks
r, n  reject: keep its old checks, and do not ask about this change again
s     skip: keep its old checks, and ask again next time
e     accept this and all later functions with the same edit, class and flags
u     undo the last answer
q     quit, and write what was accepted; so does Ctrl-C
)";

/// The key by which the review's `e` answer finds the items with the same edit:
/// the class of the change, its flags and, unless it is harmless, the opcodes
/// and tokens that change.
std::set<std::string> editOf(const FunctionToReview &item) {
  std::set<std::string> parts;
  for (const FunctionChange &change : item.changes) {
    std::string part = std::to_string(static_cast<int>(change.changeClass));
    for (const report::ReviewFlag &flag : change.flags)
      part += " " + flag.name().key.str();
    parts.insert(needsLook(change.changeClass) ? part + "\n" + change.gist
                                               : part);
  }
  return parts;
}

std::string show(const FunctionChange &change, bool color) {
  std::vector<std::string> lines;
  for (unsigned line : change.runLines)
    lines.push_back(std::to_string(line));
  std::string text = paint(change.describe(), TerminalStyle::Note, color);
  if (!change.target.empty())
    text += ", for " + printable(change.target);
  if (!lines.empty())
    text += fmt::format(" (RUN at line {})", listSome(lines));
  text += "\n";
  for (const report::ReviewFlag &flag : change.flags)
    text += fmt::format("{}: {}: {}\n",
                        paint(flag.name().key, TerminalStyle::Error, color),
                        flag.name().title, report::withSingleBlanks(flag.text));
  return text + report::markedDiff(change.diff, color);
}

class ReviewSession {
public:
  ReviewSession(std::vector<const FunctionToReview *> sorted,
                DecisionJournal &journal, report::Console &console)
      : items(std::move(sorted)), journal(journal), console(console),
        isAnswered(items.size()) {
    for (auto [index, item] : llvm::enumerate(items)) {
      std::vector<size_t> &group = groups[editOf(*item)];
      group.push_back(index);
      groupOf.push_back(&group);
    }
  }

  void run(RawKeyboardMode &keyboard) {
    for (size_t at = firstOpen(); at < items.size(); at = firstOpen()) {
      present(at);
      if (!answer(at, keyboard))
        return;
    }
  }

private:
  struct Answer {
    std::vector<size_t> indices;
    /// The decision that the journal had for each item before this review.
    std::vector<ReviewDecision> earlier;
  };

  size_t firstOpen() const {
    return llvm::find(isAnswered, false) - isAnswered.begin();
  }

  void print(const Twine &text) {
    console.data() << text;
    console.data().flush();
  }

  void present(size_t at) {
    bool color = console.colorsData();
    const FunctionToReview &item = *items[at];
    print("\n" +
          paint(fmt::format("[{}/{}] {}: {}", llvm::count(isAnswered, true) + 1,
                            items.size(), printable(item.path),
                            item.function.empty() ? "checks outside functions"
                                                  : printable(item.function)),
                TerminalStyle::Bold, color) +
          "\n");
    for (const FunctionChange &change : item.changes)
      print(show(change, color));
  }

  /// Asks about one item, and records the answer. Gives false if the user
  /// quits.
  bool answer(size_t at, RawKeyboardMode &keyboard) {
    std::vector<size_t> alike;
    llvm::copy_if(*groupOf[at], std::back_inserter(alike),
                  [&](size_t index) { return !isAnswered[index]; });
    std::string prompt = fmt::format(
        "[a]ccept, [r]eject, [s]kip, {}{}[q]uit, [?] ",
        alike.size() > 1
            ? fmt::format("accept all {} with this [e]dit, ", alike.size())
            : "",
        answers.empty() ? "" : "[u]ndo, ");
    for (;;) {
      print(paint(prompt, TerminalStyle::Note, console.colorsData()));
      char key = keyboard.readKey().value_or('q');
      print(printable({&key, 1}) + "\n");
      switch (key) {
      case 'a':
      case 'y':
        return decide({at}, ReviewDecision::Accept);
      case 'r':
      case 'n':
        return decide({at}, ReviewDecision::Reject);
      case 's':
        return decide({at}, ReviewDecision::None);
      case 'e':
        return decide(alike, ReviewDecision::Accept);
      case 'q':
        return false;
      case 'u':
        if (undo())
          return true;
        print("There is nothing to undo.\n");
        break;
      default:
        print(help);
      }
    }
  }

  bool decide(const std::vector<size_t> &indices, ReviewDecision decision) {
    answers.push_back({indices});
    for (size_t index : indices) {
      answers.back().earlier.push_back(journal.find(items[index]->fingerprint));
      record(index, decision);
      isAnswered[index] = true;
    }
    return true;
  }

  bool undo() {
    if (answers.empty())
      return false;
    for (auto [index, earlier] :
         llvm::zip_equal(answers.back().indices, answers.back().earlier)) {
      record(index, earlier);
      isAnswered[index] = false;
    }
    answers.pop_back();
    return true;
  }

  void record(size_t index, ReviewDecision decision) {
    for (Diagnostic &fault :
         toDiagnostics(journal.record(items[index]->fingerprint, decision))) {
      fault.severity = Severity::Warning;
      console.say(formatDiagnostic(fault, "", console.colorsMessages()));
    }
  }

  std::vector<const FunctionToReview *> items;
  DecisionJournal &journal;
  report::Console &console;
  std::vector<bool> isAnswered;
  std::vector<Answer> answers;
  std::map<std::set<std::string>, std::vector<size_t>> groups;
  std::vector<const std::vector<size_t> *> groupOf;
};

} // namespace

void askAbout(std::vector<const FunctionToReview *> items,
              DecisionJournal &journal, RawKeyboardMode &keyboard,
              report::Console &console) {
  std::ranges::stable_sort(items, {}, [](const FunctionToReview *item) {
    return std::pair(item->changes.front().rank(), StringRef(item->path));
  });
  ReviewSession(std::move(items), journal, console).run(keyboard);
}

} // namespace recheck::review
