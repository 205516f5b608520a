// A plan lets a call wait only for the steps that seem to write its files. A
// tool may find others by itself, as through a folder in its environment.
#pragma once

#include "recheck/lit/Plan.h"

namespace recheck::lit {

/// Has `call` wait for all earlier steps, as under lit, if the test uses `%t`.
void keepOrder(CheckCall &call, const Plan &plan);

/// The same for each call of `plan`.
void keepOrder(Plan &plan);

} // namespace recheck::lit
