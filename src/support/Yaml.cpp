#include "recheck/support/Yaml.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace yaml = llvm::yaml;

namespace recheck::inline support {
namespace {

constexpr unsigned maxDepth = 16;
constexpr StringLiteral quotingHint =
    "indent with spaces, and quote text that starts with '{{', '%' or '*', or "
    "holds ': '";

class YamlReader {
public:
  Expected<YamlNode> read(StringRef text) {
    sources.setDiagHandler(
        [](const llvm::SMDiagnostic &diagnostic, void *reader) {
          static_cast<YamlReader *>(reader)->fail(
              diagnostic.getLineNo(), "bad YAML: " + diagnostic.getMessage(),
              quotingHint);
        },
        this);
    yaml::Stream stream(text, sources);
    yaml::document_iterator document = stream.begin();
    YamlNode root = convert(document->getRoot(), 0, 1);
    if (!failure && ++document != stream.end())
      fail(convert(document->getRoot(), 0, 1).line,
           "the file has more than one YAML document");
    if (failure)
      return *failure;
    return root;
  }

private:
  void fail(unsigned line, const Twine &message, StringRef hint = "") {
    if (!failure)
      failure = makeError(ErrorCode::BadInput, line, "{}", message.str())
                    .withHint("{}", hint);
  }

  /// Converts one of LLVM's nodes. `line` is used if the node has no source
  /// location of its own.
  YamlNode convert(yaml::Node *node, unsigned depth, unsigned line) {
    YamlNode result{.line = line};
    if (node == nullptr || failure || llvm::isa<yaml::NullNode>(node))
      return result;
    if (llvm::SMLoc start = node->getSourceRange().Start; start.isValid())
      result.line = sources.FindLineNumber(start);

    llvm::SmallString<64> storage;
    if (depth > maxDepth)
      fail(result.line, "the YAML is nested too deeply");
    else if (auto *scalar = llvm::dyn_cast<yaml::ScalarNode>(node))
      result.text = scalar->getValue(storage);
    else if (auto *block = llvm::dyn_cast<yaml::BlockScalarNode>(node))
      result.text = block->getValue();
    else if (auto *list = llvm::dyn_cast<yaml::SequenceNode>(node))
      convertList(*list, depth, result);
    else if (auto *mapping = llvm::dyn_cast<yaml::MappingNode>(node))
      convertMapping(*mapping, depth, result);
    else
      fail(line, "YAML aliases are not supported", quotingHint);
    // An escape can yield invalid UTF-8: `"\ud83d"` is half a surrogate pair.
    if (!llvm::json::isUTF8(result.text))
      fail(result.line, "an escape stands for no character",
           "write the character itself");
    return result;
  }

  void convertList(yaml::SequenceNode &list, unsigned depth, YamlNode &result) {
    result.shape = YamlNode::Shape::List;
    for (yaml::Node &item : list) {
      result.children.push_back(convert(&item, depth + 1, result.line));
      if (failure)
        return;
    }
  }

  void convertMapping(yaml::MappingNode &mapping, unsigned depth,
                      YamlNode &result) {
    result.shape = YamlNode::Shape::Mapping;
    for (yaml::KeyValueNode &entry : mapping) {
      YamlNode key = convert(entry.getKey(), depth + 1, result.line);
      if (key.shape != YamlNode::Shape::Text)
        fail(key.line, "a key must be plain text", quotingHint);
      if (llvm::is_contained(
              llvm::map_range(result.children, std::mem_fn(&YamlNode::key)),
              key.text))
        fail(key.line, "the key '" + key.text + "' is given twice");
      if (failure)
        return;
      YamlNode value = convert(entry.getValue(), depth + 1, key.line);
      if (failure)
        return;
      value.key = std::move(key.text);
      value.keyLine = key.line;
      result.children.push_back(std::move(value));
    }
  }

  llvm::SourceMgr sources;
  std::optional<Diagnostic> failure;
};

} // namespace

Expected<YamlNode> parseYaml(StringRef text) {
  text.consume_front(byteOrderMark);
  if (size_t offset = 0; !llvm::json::isUTF8(text, &offset))
    return makeError(ErrorCode::BadInput,
                     text.take_front(offset).count('\n') + 1,
                     "the file is not UTF-8")
        .withHint("save it as UTF-8");
  return YamlReader().read(replaceAll(text, "\r\n", "\n") + "\n");
}

} // namespace recheck::inline support
