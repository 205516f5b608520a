// A review runs the batch twice: once to learn the changes, and once to write
// the accepted ones. So it holds no test in memory while the user thinks, and a
// change that is no longer the one that was shown is not written.
#include "Review.h"

#include "Commands.h"
#include "recheck/review/Session.h"
#include "recheck/support/Interrupt.h"
#include "recheck/support/Text.h"

#include <CLI/CLI.hpp>

namespace recheck::cli {
namespace {

using review::FunctionToReview;
using review::ReviewDecision;

/// Runs the batch without writing, to collect the changes to review in `items`.
/// Gives the exit status.
int findItems(BatchCommand command, engine::EditTask task,
              std::vector<FunctionToReview> &items) {
  command.report.showsProgress =
      std::exchange(command.report.summarizes, false);
  std::mutex mutex;
  task.filter = review::listItems([&](std::vector<FunctionToReview> found) {
    std::scoped_lock lock(mutex);
    llvm::move(found, std::back_inserter(items));
  });
  return runBatch(std::move(command), std::move(task));
}

/// Runs the batch again, and writes only the accepted changes. Gives the exit
/// status.
int writeAccepted(BatchCommand command, engine::EditTask task,
                  ArrayRef<FunctionToReview> items,
                  review::DecisionJournal &journal) {
  std::set<std::string> paths;
  std::set<uint64_t> shown;
  std::vector<uint64_t> accepted;
  for (const FunctionToReview &item : items) {
    shown.insert(item.fingerprint);
    if (journal.find(item.fingerprint) == ReviewDecision::Accept) {
      paths.insert(item.path);
      accepted.push_back(item.fingerprint);
    }
  }
  if (accepted.empty())
    return 0;
  command.query = {.updateOnly = command.query.updateOnly,
                   .takesHandWritten = command.query.takesHandWritten};
  for (const std::string &path : paths)
    command.query.inputs.push_back({path});
  auto judge = [&](const FunctionToReview &item) -> std::optional<std::string> {
    if (!shown.contains(item.fingerprint))
      return "it has changed since it was shown";
    ReviewDecision decision = journal.find(item.fingerprint);
    if (decision == ReviewDecision::Accept)
      return std::nullopt;
    return decision == ReviewDecision::Reject ? "rejected" : "not decided";
  };
  task.filter = review::keepAccepted(judge);
  int status = runBatch(std::move(command), std::move(task));
  // Erase the accepted changes from the journal, so that a later review asks
  // again if the same change comes up.
  if (!interruptPending())
    consumeError(journal.record(accepted, ReviewDecision::None));
  return status;
}

} // namespace

void addAcceptOption(CLI::App &app, BatchCommand &command) {
  std::vector<std::string> keys;
  for (const report::JsonKeyAndDisplayTitle &name : report::changeClassNames)
    keys.push_back(name.key.str());
  app.add_option_function<std::vector<std::string>>(
         "--accept",
         [&command, keys](const std::vector<std::string> &chosen) {
           for (const std::string &key : chosen)
             command.accepted.push_back(static_cast<report::ChangeClass>(
                 llvm::find(keys, key) - keys.begin()));
         },
         "Write only functions whose changes are of these classes, unflagged")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(keys))
      ->type_name("CLASS");
}

void adaptToReview(CLI::App &app, BatchCommand &command) {
  app.name("recheck review");
  app.description("Shows each function whose checks would change, the worst "
                  "first, and writes those that you accept.");
  for (const char *name : {"--accept", "--check", "--diff", "--staged",
                           "--json", "--html", "--dump-config"})
    app.remove_option(app.get_option(name));
  command.review.emplace();
  app.add_flag("--again", command.review->asksAgain,
               "Also ask about the changes that you rejected earlier");
}

int reviewBatch(BatchCommand command, const engine::EditTask &task) {
  if (!hasTerminal())
    return reportFailure(
        makeError(ErrorCode::BadOption, commandLine,
                  "a review needs a terminal")
            .withHint("'recheck --accept renamed,reordered' takes changes by "
                      "class, and 'recheck --diff' shows them all"));
  bool asksAgain = std::exchange(command.review, std::nullopt)->asksAgain;
  std::vector<FunctionToReview> items;
  int status = findItems(command, task, items);
  if (interruptPending())
    return status;

  review::DecisionJournal journal = review::DecisionJournal::load();
  std::vector<const FunctionToReview *> open;
  for (const FunctionToReview &item : items)
    if (ReviewDecision earlier = journal.find(item.fingerprint);
        earlier == ReviewDecision::None ||
        (earlier == ReviewDecision::Reject && asksAgain))
      open.push_back(&item);
  report::Console console(command.report.color);
  if (size_t known = items.size() - open.size())
    console.say(fmt::format("An earlier review has decided on {}; --again asks "
                            "about the rejected ones.\n",
                            countOf(known, "function")));
  if (!open.empty()) {
    RawKeyboardMode keyboard;
    askAbout(std::move(open), journal, keyboard, console);
  }

  auto count = [&](ReviewDecision decision) {
    return static_cast<size_t>(
        llvm::count_if(items, [&](const FunctionToReview &item) {
          return journal.find(item.fingerprint) == decision;
        }));
  };
  size_t accepted = count(ReviewDecision::Accept);
  console.say(items.empty()
                  ? "There is nothing to review.\n"
                  : fmt::format("\n{} accepted, {} rejected, {} not decided\n",
                                accepted, count(ReviewDecision::Reject),
                                count(ReviewDecision::None)));
  if (accepted < items.size())
    status =
        std::max(status, static_cast<int>(batch::BatchExitStatus::WorkLeft));
  return std::max(status,
                  writeAccepted(std::move(command), task, items, journal));
}

} // namespace recheck::cli
