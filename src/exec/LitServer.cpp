#include "recheck/exec/LitServer.h"

#include "recheck/support/Coprocess.h"
#include "recheck/support/Json.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::exec {
namespace {

struct EmbeddedPythonFile {
  StringLiteral name;
  StringLiteral text;
};

/// The Python files of the scratch test suite on which lit is started. They
/// make lit answer recheck's requests.
constexpr std::array<EmbeddedPythonFile, 8> suiteFiles{{
    {
        "lit.cfg.py",
#include "recheck_suite/main.py.inc"
    },
    {
        "recheck_suite/__init__.py",
#include "recheck_suite/__init__.py.inc"
    },
    {
        "recheck_suite/answer.py",
#include "recheck_suite/answer.py.inc"
    },
    {
        "recheck_suite/inputs.py",
#include "recheck_suite/inputs.py.inc"
    },
    {
        "recheck_suite/loader.py",
#include "recheck_suite/loader.py.inc"
    },
    {
        "recheck_suite/recording.py",
#include "recheck_suite/recording.py.inc"
    },
    {
        "recheck_suite/server.py",
#include "recheck_suite/server.py.inc"
    },
    {
        "recheck_suite/substitutions.py",
#include "recheck_suite/substitutions.py.inc"
    },
}};

} // namespace

LitRequest &LitRequest::add(StringRef key, ArrayRef<std::string> values) {
  for (const std::string &value : values)
    fields += key.str() + "=" + value + '\0';
  return *this;
}

LitServer::LitServer(LitInvocation call) : litCall(std::move(call)) {}

LitServer::~LitServer() = default;

Error LitServer::start() {
  if (litCall.isRunning)
    return Coprocess::connect(litCall.program).moveInto(process);
  Expected<ScratchFolder> scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  const std::string &suite = folder.emplace(std::move(*scratch)).path();
  for (const auto &[name, text] : suiteFiles)
    if (Error error = writeScratchFile(fmt::format("{}/{}", suite, name), text))
      return error;
  std::vector<std::string> path = litCall.toolFolders;
  for (StringRef each : llvm::split(std::getenv("PATH"), ':'))
    path.push_back(absolutePath(each));
  std::vector<std::string> arguments{litCall.program, suite};
  for (const std::string &parameter : litCall.parameters)
    arguments.push_back("--param=" + parameter);
  return Coprocess::start(
             {litCall.program, arguments, {"PATH=" + llvm::join(path, ":")}},
             suite)
      .moveInto(process);
}

Expected<llvm::json::Object> LitServer::ask(LitRequest request,
                                            std::chrono::seconds timeout) {
  std::call_once(started, [this] { failureToStart = toDiagnostics(start()); });
  if (!failureToStart.empty())
    return toError(failureToStart);
  if (litCall.prefersToolFolders)
    request.add("preferred", litCall.toolFolders);
  request.add("site", litCall.sites).add("build", litCall.builds);
  Expected<std::string> reply = process->ask(request.bytes(), timeout);
  if (!reply)
    return reply.takeError();
  Expected<llvm::json::Value> answer = parseJson(*reply);
  if (!answer)
    return answer.takeError();
  if (llvm::json::Object *object = answer->getAsObject())
    return std::move(*object);
  return makeError(ErrorCode::BadInput, unplaced, "its answer cannot be read");
}

std::string textOf(const llvm::json::Value *value) {
  StringRef text = value != nullptr ? value->getAsString().value_or("") : "";
  if (llvm::isASCII(text))
    return text.str();
  // lit's side encodes each byte as one character, from U+0000 to U+00FF. Turn
  // the UTF-8 of those characters back into the bytes.
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    char byte = text[at];
    if (!llvm::isASCII(byte) && at + 1 < text.size())
      byte = static_cast<char>(((byte & 0x03) << 6) | (text[++at] & 0x3F));
    bytes += byte;
  }
  return bytes;
}

std::vector<std::string> textsOf(const llvm::json::Value *value) {
  std::vector<std::string> texts;
  if (const llvm::json::Array *items = value ? value->getAsArray() : nullptr)
    for (const llvm::json::Value &item : *items)
      texts.push_back(textOf(&item));
  return texts;
}

} // namespace recheck::exec
