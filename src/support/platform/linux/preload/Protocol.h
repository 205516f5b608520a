// What recheck and a program that waits before `main` say to each other.
#pragma once

#include <cstddef>
#include <sys/types.h>

namespace recheck::preload {

/// The file descriptors that the waiting program gets: its end of the socket to
/// recheck, and the library that it is to preload.
inline constexpr int socketDescriptor = 3;
inline constexpr int libraryDescriptor = 4;

/// The only message that the waiting program sends to recheck: whether it is
/// ready to be forked, or why not.
enum class WarmToolStartupStatus : char {
  Ready,
  Sanitized,
  BufferedOutput,
  CannotFork
};

/// Asks the waiting program to fork and run a command. Zero-ended strings
/// follow this header: the folder, the arguments, the environment.
struct ForkRequest {
  /// The process group to join; 0 for a new one.
  pid_t group;
  int argumentCount;
  int variableCount;
};
inline constexpr size_t longestRequest = size_t{128} << 10;

/// A request comes with the three standard descriptors, and one for the reply.
inline constexpr int descriptorCount = 4;

/// The answer to a `ForkRequest`. It comes from the forked child, which exits
/// at once if it is not ready.
struct ForkReply {
  pid_t process;
  bool isReady;
};

} // namespace recheck::preload
