// The command language of lit's internal shell.
#pragma once

#include "recheck/support/Pipeline.h"

#include <string>
#include <vector>

namespace recheck::lit {

/// Stands before an unquoted `*` or `?` in a word.
inline constexpr char globMark = '\x02';

/// One program call, with any `env` and `not` before it taken apart.
struct Command {
  /// How the command must end: `not` asks for `Failure`, and `not --crash` for
  /// `Crash`. No RUN line gives `AnyStatus`; it is for recheck's own runs of a
  /// command.
  enum class Expect { Success, Failure, Crash, AnyStatus };

  std::vector<std::string> words;
  std::vector<Redirect> redirects;
  /// The changes that `env` makes: `NAME=value` sets, and `NAME` removes.
  std::vector<std::string> environment;
  Expect expect = Expect::Success;
  /// The leading words, such as `env A=1 not`, that `environment` and `expect`
  /// were read from.
  std::vector<std::string> wrappers;
  /// The compiler that the program acts as, such as `clang` for `clang++-22`;
  /// empty for any other program. `engine::planTest` fills this in.
  std::string role;

  bool operator==(const Command &) const = default;

  /// The program's name, without its folder.
  StringRef name() const;
  /// The value of the first `-option=value` or `-option value`, with one dash
  /// or two. Empty if there is none.
  StringRef valueOf(StringRef option) const;
  /// Whether `-option` is given, with one dash or two, with a value or none.
  bool has(StringRef option) const;
};

struct Pipeline {
  /// The operator that follows the pipeline.
  enum class Then { End, Always, IfSucceeded, IfFailed };

  std::vector<Command> commands;
  Then then = Then::End;
};

Expected<std::vector<Pipeline>> parseCommandLine(StringRef line);

} // namespace recheck::lit
