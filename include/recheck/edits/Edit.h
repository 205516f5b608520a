#pragma once

#include "recheck/engine/Proposal.h"

namespace recheck::edits {

using engine::Proposal;
using engine::Test;
using engine::Workbench;

/// The paths of the compilers whose output `proposal` was generated from.
std::vector<std::string> compilersOf(const Proposal &proposal,
                                     const Workbench &bench);

/// Points the parts of `error`, which is about the result of `proposal`, at the
/// lines of the file.
Error locateInFile(Error error, const Proposal &proposal);
/// The same for any text of `lineCount` lines. `placeOf` takes a line's index.
Error locateInFile(Error error, size_t lineCount,
                   function_ref<Place(size_t)> placeOf);

/// Works out a change to one test. It writes nothing, and need not judge its
/// result: whoever calls it takes the proposal to the gate. May be called for
/// several tests at once.
using Edit = std::function<Expected<Proposal>(const Test &, const Workbench &)>;

} // namespace recheck::edits
