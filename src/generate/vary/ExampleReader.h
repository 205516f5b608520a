// Finds the function to vary in a test.
#pragma once

#include "Variants.h"

namespace recheck::generate::vary {

/// A function that the test has.
struct TestFunction {
  languages::SourceItem item;
  /// The parsed function; unset if its body has no lines of its own.
  std::optional<IrFunction> function;
};

/// The test, as far as varying one of its functions needs it.
struct TestToVary {
  ExampleFunction example;
  Lines lines;
  std::vector<TestFunction> functions;
  /// The index of the example in `functions`.
  size_t exampleIndex = 0;
  /// Whether the example's checks may be regenerated: they are generated
  /// already, or there are none.
  bool regeneratesExample = false;
};

Expected<TestToVary> readExample(const engine::TestVersion &test,
                                 StringRef name,
                                 const engine::TestEnvironment &env);

} // namespace recheck::generate::vary
