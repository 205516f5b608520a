// Whether a file is ours to update, and with which options.
#pragma once

#include "recheck/testfile/Header.h"
#include "recheck/update/Update.h"

namespace recheck {

struct Admission {
  /// Set if the file is to be left alone.
  std::optional<TestResult::Status> refusal;
  std::string reason;
  std::string hint;

  std::optional<Header> header;
  /// Unset if the RUN lines are to tell.
  std::optional<KindId> kind;
  /// From the header and the command line, weakest first.
  OptionUses optionUses;
};

/// Looks only at the header.
Expected<Admission> admit(const TestInput &input, StringRef text,
                          const UpdateOptions &options);

/// The options in force. If `kinds` is given, those that none of them takes are
/// left out, since they could not be recorded.
Expected<CheckOptions> resolveOptions(const Admission &admission,
                                      unsigned release,
                                      ArrayRef<KindId> kinds = {});

} // namespace recheck
