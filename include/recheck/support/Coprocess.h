// A program that stays beside us and answers requests, through named pipes in a
// folder. Those work whichever wrappers start it, and whatever it prints.
//
// For request N we write the file `N.request`, make the pipe `N.reply`, and
// send the line `N` down the pipe `requests`. The program answers by writing to
// `N.reply` and closing it. If we close that pipe first, we have given up. The
// end of `requests` tells the program to exit.
#pragma once

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Pipeline.h"

#include <memory>

namespace recheck::inline support {

/// A connection to a long-running helper program, such as lit, that answers
/// requests. Safe to share between threads. A program that we started ends with
/// this object.
class Coprocess {
public:
  /// Starts `process`, which must know `folder`.
  static Expected<std::unique_ptr<Coprocess>>
  start(const ProgramToStart &process, StringRef folder);
  /// Connects to a program that is already serving `folder`.
  static Expected<std::unique_ptr<Coprocess>> connect(StringRef folder);
  ~Coprocess();

  Expected<std::string> ask(StringRef request, std::chrono::seconds timeout);

private:
  struct State;
  explicit Coprocess(std::unique_ptr<State> state);

  std::unique_ptr<State> state;
};

} // namespace recheck::inline support
