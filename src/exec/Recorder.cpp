#include "recheck/exec/Recorder.h"

#include "recheck/support/Files.h"
#include "recheck/support/Interrupt.h"
#include "recheck/support/Pipeline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

#include <fmt/ranges.h>

namespace fs = llvm::sys::fs;

namespace recheck::exec {
namespace {

using Words = std::vector<std::string>;

/// The exit status that FileCheck uses for errors other than a failing check,
/// such as a bad option.
constexpr int troubleStatus = 2;

/// FileCheck's arguments, with those of `FILECHECK_OPTS` and of each `@file`,
/// as FileCheck reads them.
Words expandArguments(ArrayRef<std::string> command) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  std::vector<const char *> given;
  for (const std::string &word : command)
    given.push_back(word.c_str());
  llvm::SmallVector<const char *> all;
  llvm::cl::expandResponseFiles(given.size(), given.data(), "FILECHECK_OPTS",
                                saver, all);
  return {all.begin(), all.end()};
}

Expected<filecheck::CallOptions> parse(ArrayRef<std::string> arguments) {
  return parseCall(arguments, filecheck::OnUnknownOption::PassOver);
}

/// Creates the folder for one FileCheck call's record. Calls may start at the
/// same time, so each claims its number with a folder.
Expected<std::string> claimRecord(StringRef folder) {
  for (unsigned number = 0;; ++number) {
    std::string record = fmt::format("{}/{}", folder, number);
    std::error_code code =
        fs::create_directory(record, /*IgnoreExisting=*/false);
    if (!code)
      return record;
    if (code != std::errc::file_exists)
      return llvm::errorCodeToError(code);
  }
}

int run(ArrayRef<std::string> command, std::optional<StringRef> input) {
  releaseInterrupts();
  std::vector<StringRef> words(command.begin(), command.end());
  int status = llvm::sys::ExecuteAndWait(words.front(), words, std::nullopt,
                                         {input, std::nullopt, std::nullopt});
  return status < 0 ? troubleStatus : status;
}

bool isForgiven(StringRef folder, unsigned line) {
  std::string lines =
      llvm::expectedToOptional(readFile(folder.str() + "/forgiven"))
          .value_or("");
  return llvm::is_contained(llvm::split(lines, ' '), std::to_string(line));
}

Expected<int> record(StringRef folder, ArrayRef<std::string> command) {
  Words arguments = expandArguments(command);
  std::optional<filecheck::CallOptions> call =
      llvm::expectedToOptional(parse(arguments));
  // Do not record a call with bad options or a missing file. Just run the real
  // FileCheck, which reports the problem and fails.
  if (!call || !fs::is_regular_file(call->checkFile) ||
      (!call->inputFile.empty() && !fs::exists(call->inputFile)))
    return run(command, std::nullopt);

  Expected<std::string> record = claimRecord(folder);
  if (!record)
    return record.takeError();
  auto input = llvm::MemoryBuffer::getFileOrSTDIN(
      call->inputFile.empty() ? "-" : call->inputFile);
  if (!input)
    return llvm::errorCodeToError(input.getError());
  if (Error error = writeScratchFile(*record + "/input", (*input)->getBuffer()))
    return error;
  if (auto code = fs::copy_file(call->checkFile, *record + "/checks"))
    return llvm::errorCodeToError(code);

  // If the input file is a pipe, as bash makes for `<(...)`, it cannot be read
  // again. Give FileCheck the saved copy on its standard input.
  Words again = command.vec();
  if (!call->inputFile.empty() && !fs::is_regular_file(call->inputFile))
    again.emplace_back("--input-file=-");
  int status = run(again, *record + "/input");
  unsigned line = currentLine(folder);
  arguments.insert(arguments.begin(),
                   {std::to_string(line), std::to_string(status),
                    inRealFolder(call->checkFile)});
  if (Error error = writeScratchFile(*record + "/call",
                                     llvm::join(arguments, StringRef("\0", 1))))
    return error;
  // Never hide the failure of a call that has an option unknown to recheck,
  // since recheck could not tell later whether the checks pass under that
  // option.
  return isForgiven(folder, line) && call->unknownOptions.empty() ? 0 : status;
}

Expected<RecordedFileCheckCall> readRecord(const std::string &record,
                                           StringRef call) {
  Words fields;
  for (StringRef field : llvm::split(call, '\0'))
    fields.push_back(field.str());
  constexpr size_t firstArgument = 3;
  RecordedFileCheckCall result;
  if (fields.size() <= firstArgument ||
      StringRef(fields[0]).getAsInteger(10, result.line))
    return makeError(ErrorCode::System, unplaced, "{} is damaged", record);
  result.hasPassed = fields[1] == "0";
  if (Error error = parse(ArrayRef(fields).drop_front(firstArgument))
                        .moveInto(result.call))
    return error;
  result.call.checkFile = fields[2];
  if (Error error = readFile(record + "/input", ProcessOptions().maxOutput)
                        .moveInto(result.input))
    return error;
  if (Error error = readFile(record + "/checks").moveInto(result.checks))
    return error;
  return result;
}

} // namespace

int recordFileCheck(ArrayRef<std::string> arguments) {
  Expected<int> status =
      arguments.size() < 2
          ? makeError(ErrorCode::BadOption, commandLine, "it is not for users")
          : record(arguments.front(), arguments.drop_front());
  if (status)
    return *status;
  llvm::errs() << "recheck: error: cannot record a call of FileCheck: "
               << toString(status.takeError()) << '\n';
  return troubleStatus;
}

Error forgiveCalls(StringRef folder, const std::set<unsigned> &lines) {
  return writeScratchFile(folder.str() + "/forgiven",
                          fmt::format("{}", fmt::join(lines, " ")));
}

unsigned currentLine(StringRef folder) {
  std::string text =
      llvm::expectedToOptional(readFile(folder.str() + "/line")).value_or("");
  unsigned line = 0;
  StringRef(text).trim().getAsInteger(10, line);
  return line;
}

Expected<std::vector<RecordedFileCheckCall>> readRecords(StringRef folder) {
  std::vector<RecordedFileCheckCall> calls;
  for (unsigned number = 0;; ++number) {
    std::string record = fmt::format("{}/{}", folder, number);
    if (!fs::exists(record))
      return calls;
    // Skip a record without a `call` file. Its recorder was killed before it
    // had finished.
    if (auto call = llvm::expectedToOptional(readFile(record + "/call")))
      if (Error error =
              readRecord(record, *call).moveInto(calls.emplace_back()))
        return error;
  }
}

} // namespace recheck::exec
