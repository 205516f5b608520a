#include "recheck/support/WarmProgram.h"

#include "../../Children.h"
#include "../../Spawn.h"
#include "WarmChecks.h"
#include "preload/Protocol.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/FileDependencies.h"
#include "recheck/support/FileStates.h"
#include "recheck/support/Files.h"
#include "recheck/support/Interrupt.h"

#include <array>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

// The preload library is compiled in, so that the binary needs no other file.
asm(".pushsection .rodata\n"
    "recheckPreloadStart: .incbin \"" RECHECK_PRELOAD "\"\n"
    "recheckPreloadEnd:\n"
    ".popsection");
extern "C" const char recheckPreloadStart[], recheckPreloadEnd[];

namespace recheck::inline support {
namespace {

using preload::WarmToolStartupStatus;

/// A debug build on a network disk can take this long to reach `main`.
constexpr std::chrono::seconds patience{30};

FileState stampOf(StringRef path) {
  return FileState::read(DependedOnFileProperty::Stamp, path);
}

/// The command that starts `model` with recheck's library first in
/// `LD_PRELOAD`. Its argument is `--version`, so that the program does no harm
/// if the library fails to load and `main` runs.
ProgramToStart withLibrary(const ProgramToStart &model) {
  std::string libraries =
      fmt::format("LD_PRELOAD=/proc/self/fd/{}", preload::libraryDescriptor);
  for (StringRef variable : environmentWith(model.environment))
    if (variable.consume_front("LD_PRELOAD="))
      libraries += ":" + variable.str();
  ProgramToStart process{
      model.program, {model.arguments.front(), "--version"}, model.environment};
  process.environment.push_back(std::move(libraries));
  return process;
}

bool isReadable(const Descriptor &descriptor, int milliseconds) {
  pollfd request{descriptor.get(), POLLIN, 0};
  return poll(&request, 1, milliseconds) > 0;
}

Error awaitGreeting(const Descriptor &socket, const Descriptor &printed) {
  auto deadline = std::chrono::steady_clock::now() + patience;
  while (!isReadable(socket, interruptCheckMs))
    if (interruptPending() || std::chrono::steady_clock::now() > deadline)
      return because("it takes too long to reach main");
  WarmToolStartupStatus greeting{};
  if (read(socket.get(), &greeting, 1) != 1)
    return because("it does not stop before main");
  if (greeting == WarmToolStartupStatus::Sanitized)
    return because("it is built with a sanitizer");
  if (greeting == WarmToolStartupStatus::CannotFork)
    return because("this system cannot fork it");
  if (greeting == WarmToolStartupStatus::BufferedOutput ||
      isReadable(printed, 0))
    return because("it prints before main");
  return Error::success();
}

std::string spellRequest(const ProgramToStart &process,
                         const SpawnOptions &options) {
  std::vector<char *> variables = environmentWith(process.environment);
  variables.pop_back();
  preload::ForkRequest request{options.group,
                               static_cast<int>(process.arguments.size()),
                               static_cast<int>(variables.size())};
  std::string text(reinterpret_cast<const char *>(&request), sizeof request);
  text.append(options.folder).push_back('\0');
  for (StringRef argument : process.arguments)
    text.append(argument.split('\0').first).push_back('\0');
  for (const char *variable : variables)
    text.append(variable).push_back('\0');
  return text;
}

using Descriptors = std::array<int, preload::descriptorCount>;

bool send(const Descriptor &socket, std::string text,
          const Descriptors &descriptors) {
  iovec data{text.data(), text.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof descriptors)> control{};
  msghdr message{.msg_iov = &data,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
  cmsghdr *header = CMSG_FIRSTHDR(&message);
  *header = {CMSG_LEN(sizeof descriptors), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), descriptors.data(), sizeof descriptors);
  return text.size() <= preload::longestRequest &&
         sendmsg(socket.get(), &message, MSG_NOSIGNAL) > 0;
}

/// Applies the redirections of `process` to the `standard` descriptors. False
/// if one needs another descriptor, or a file does not open. The process is
/// then started normally and not forked, which gives the usual error.
bool redirect(const ProgramToStart &process, const SpawnOptions &options,
              Descriptors &standard, std::vector<Descriptor> &opened) {
  for (const Redirect &each : process.redirects) {
    StringRef target = each.target;
    unsigned source = 0;
    if (each.descriptor > 2)
      return false;
    if (each.mode == Redirect::Mode::Duplicate) {
      if (target.getAsInteger(10, source) || source > 2)
        return false;
      standard[each.descriptor] = standard[source];
      continue;
    }
    // Opened here, `/dev/stdout` would be recheck's own and not the child's.
    if (target.starts_with("/dev/") ? target != "/dev/null"
                                    : target.starts_with("/proc/"))
      return false;
    std::string path = target.starts_with("/")
                           ? each.target
                           : absolutePath(options.folder) + "/" + each.target;
    if (options.dependencies != nullptr && each.mode == Redirect::Mode::Read)
      options.dependencies->add(path);
    else if (options.dependencies != nullptr)
      options.dependencies->addWrite(path);
    standard[each.descriptor] =
        opened
            .emplace_back(
                open(path.c_str(), flagsToOpen(each) | O_CLOEXEC, 0666))
            .get();
    if (standard[each.descriptor] < 0)
      return false;
  }
  return true;
}

/// Duplicates `descriptor` to a number above those that the warm program is
/// given, so that setting those up cannot overwrite it.
Descriptor raised(const Descriptor &descriptor) {
  return Descriptor(
      fcntl(descriptor.get(), F_DUPFD_CLOEXEC, preload::libraryDescriptor + 1));
}

} // namespace

struct WarmProgram::State {
  /// The files that the program used on its way to `main`, if it is watched.
  std::unique_ptr<FileDependencies> loaded;
  std::unique_ptr<ProcessGroup> waiting;
  Descriptor socket;
  std::vector<FileState> files;
};

WarmProgram::WarmProgram(std::unique_ptr<State> state)
    : state(std::move(state)) {}

WarmProgram::~WarmProgram() = default;

Expected<std::unique_ptr<WarmProgram>>
WarmProgram::start(const ProgramToStart &model,
                   const FileDependencies *dependencies) {
  auto state = std::make_unique<State>();
  if (dependencies != nullptr)
    state->loaded = std::make_unique<FileDependencies>(dependencies->watcher);
  state->files.push_back(stampOf(model.program));
  if (Error error = checkCanPreload(model))
    return error;
  Expected<Pipe> printed = makePipe();
  if (!printed)
    return printed.takeError();

  StringRef bytes(recheckPreloadStart, recheckPreloadEnd - recheckPreloadStart);
  Descriptor library = raised(Descriptor(memfd_create("recheck", MFD_CLOEXEC)));
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data());
  state->socket = Descriptor(ends[0]);
  Descriptor theirs = raised(Descriptor(ends[1]));
  if (theirs.get() < 0 ||
      write(library.get(), bytes.data(), bytes.size()) != std::ssize(bytes))
    return because(llvm::errnoAsErrorCode().message());

  if (Error error = ProcessGroup::create().moveInto(state->waiting))
    return error;
  Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  Expected<pid_t> child = spawn(
      withLibrary(model),
      {.descriptors = {nothing.get(), printed->writer.get(),
                       printed->writer.get(), theirs.get(), library.get()},
       .group = state->waiting->id(),
       .closesOthers = true,
       .dependencies = state->loaded.get()});
  if (!child)
    return child.takeError();
  state->waiting->add(*child);
  theirs = Descriptor();
  if (Error error = awaitGreeting(state->socket, printed->reader))
    return error;
  if (state->loaded)
    state->loaded->watcher.collect(state->waiting->id(), *state->loaded);
  Expected<std::vector<std::string>> loaded = checkCanFork(*child);
  if (!loaded)
    return loaded.takeError();
  for (const std::string &path : *loaded)
    state->files.push_back(stampOf(path));
  return std::unique_ptr<WarmProgram>(new WarmProgram(std::move(state)));
}

bool WarmProgram::isCurrent() const {
  return llvm::all_of(state->files, [](const FileState &file) {
    return stampOf(file.path).summary == file.summary;
  });
}

std::optional<int> WarmProgram::fork(const ProgramToStart &process,
                                     const SpawnOptions &options) const {
  std::optional<Pipe> replies = llvm::expectedToOptional(makePipe());
  if (!replies || (options.dependencies != nullptr && !state->loaded))
    return std::nullopt;
  if (options.dependencies != nullptr)
    options.dependencies->add(*state->loaded);
  Descriptors descriptors{options.descriptors[0], options.descriptors[1],
                          options.descriptors[2], replies->writer.get()};
  std::vector<Descriptor> opened;
  if (!redirect(process, options, descriptors, opened) ||
      !send(state->socket, spellRequest(process, options), descriptors))
    return std::nullopt;
  replies->writer = Descriptor();
  preload::ForkReply reply{};
  if (read(replies->reader.get(), &reply, sizeof reply) != sizeof reply)
    return std::nullopt;
  if (reply.isReady)
    return reply.process;
  waitpid(reply.process, nullptr, 0);
  return std::nullopt;
}

} // namespace recheck::inline support
