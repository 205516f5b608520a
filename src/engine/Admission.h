// Whether a file is ours to update, and with which options.
#pragma once

#include "recheck/engine/Observe.h"

namespace recheck::engine {

struct Admission {
  std::optional<testfile::Header> header;
  /// Null if the RUN lines are to tell.
  const Profile *profile = nullptr;
  Occasion occasion = Occasion::Update;
  /// From the header and the command line, weakest first.
  testfile::OptionUses optionUses;
};

/// Looks only at the header.
Expected<Admission> admit(const Test &test, const Request &request,
                          const Workbench &bench);

/// The options in force. If `kinds` is given, those that none of them takes are
/// left out, since they could not be recorded.
Expected<testfile::CheckOptions>
resolveOptions(const Admission &admission, const Workbench &bench,
               ArrayRef<const Profile *> kinds = {});

/// Warns about each of `uses` that none of `kinds` takes.
void noteIdleOptions(ArrayRef<testfile::OptionUse> uses,
                     ArrayRef<const Profile *> kinds, const Workbench &bench,
                     Diagnostics &notes);

/// Fails for a file that lit cannot read as lines.
Error checkEncoding(StringRef text);

} // namespace recheck::engine
