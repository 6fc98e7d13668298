#include "core/formats/syntax/json_finder.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/formats/hints.h"
#include "core/formats/input_limits.h"
#include "core/formats/syntax/json.h"
#include "core/model/text.h"

namespace benchwatch::formats {
namespace {

// A bare word as standard JSON, in which NaN and the infinities are strings.
std::optional<absl::string_view> StandardWord(absl::string_view word) {
  if (word == "true" || word == "false" || word == "null") return word;
  if (absl::ascii_isdigit(word[word.size() > 1 && word[0] == '-'])) return word;
  double value = 0;
  if (!absl::SimpleAtod(word, &value) || std::isfinite(value)) {
    return std::nullopt;
  }
  if (std::isnan(value)) return R"("NaN")";
  return value > 0 ? R"("Infinity")" : R"("-Infinity")";
}

char CloserOf(char bracket) { return bracket == '{' ? '}' : ']'; }

// Most of a log has none. This leaves the last character of `rest`.
void SkipToBracket(absl::string_view& rest) {
  const auto bracket = std::find_if(rest.begin(), rest.end() - 1, [](char c) {
    return c == '{' || c == '[';
  });
  rest.remove_prefix(bracket - rest.begin());
}

std::string DescribeKeys(const Json& root) {
  std::string keys;
  for (const auto& [key, value] :
       (root.is_array() ? root.first() : root).members().subspan(0, 8)) {
    absl::StrAppend(&keys, keys.empty() ? "" : ", ", model::Quote(key));
  }
  return keys;
}

// Follows strings and brackets just far enough to see where a document ends,
// or that a bracket in a log opened none. The grammar is left to Json::Parse.
class JsonFinder : public Reader {
 public:
  JsonFinder(std::vector<const JsonFormat*> formats, Collector& out)
      : Reader(out), formats_(std::move(formats)) {}

  void Read(const Line& line) override {
    line_ = line.number;
    if (line.starts && !line.trimmed.empty()) {
      indent_ = line.indent;
      if (broken_indent_ && indent_ <= *broken_indent_) broken_indent_.reset();
    }
    for (absl::string_view rest = line.text; !rest.empty();
         rest.remove_prefix(1)) {
      if (broken_indent_) return;
      if (open_.depth == 0) SkipToBracket(rest);
      TakeStretch(rest);
      const char c = rest.front();
      if (open_.depth > 0) {
        Take(c);
      } else if (c == '{' || c == '[') {
        Open(c);
      }
    }
    if (open_.depth > 0 && line.ends) Take('\n');
    CheckLimits();
  }

  bool OwnsLine() const override {
    return (open_.depth > 0 && open_.has_string) || line_ == last_read_line_;
  }

  void Finish() override {
    if (open_.depth == 0) return;
    Break(absl::StrCat("the JSON document that starts on line ",
                       open_.first_line, " is cut off"));
  }

 private:
  struct Document {
    std::string text;
    std::string word;
    int64_t first_line = 0;
    size_t indent = 0;
    int64_t values = 0;
    int depth = 0;
    // The brackets that would close it now, the outermost first.
    std::string closers;
    // Up to the last whole entry of its main list, and what would close that.
    size_t whole_size = 0;
    std::string whole_closers;
    bool has_string = false;
    bool in_string = false;
    bool escaped = false;
  };

  void Open(char bracket) {
    open_ = {
        .text = {bracket}, .first_line = line_, .indent = indent_, .depth = 1};
    open_.closers = CloserOf(bracket);
    last_bracket_ = bracket;
  }

  // False if the open document is refused.
  bool CheckLimits() {
    if (open_.text.size() + open_.word.size() > kMaxDocumentBytes) {
      out().Refuse(line_, "bytes in a JSON document", kMaxDocumentBytes);
    } else if (open_.values > kMaxDocumentValues) {
      out().Refuse(line_, "values in a JSON document", kMaxDocumentValues);
    }
    return !out().refused();
  }

  // Most of a document is strings and lists of numbers, which need no changes.
  // This moves such a start of `rest` at once, but leaves its last character.
  void TakeStretch(absl::string_view& rest) {
    if (open_.depth == 0 || !open_.has_string || open_.escaped ||
        !open_.word.empty()) {
      return;
    }
    const size_t last = rest.size() - 1;
    size_t end = 0;
    if (open_.in_string) {
      while (end < last && rest[end] != '"' && rest[end] != '\\') ++end;
    } else {
      for (size_t at = 0; at < last; ++at) {
        if (rest[at] == ',') {
          end = at + 1;
          ++open_.values;
        } else if (!absl::ascii_isdigit(rest[at]) &&
                   (rest[at] != '.' || at == end)) {
          break;
        }
      }
    }
    if (end == 0) return;
    open_.text.append(rest.data(), end);
    rest.remove_prefix(end);
  }

  void Take(char c) {
    if (open_.in_string) {
      TakeInString(c);
    } else if (!open_.has_string && !LeadsToKey(c)) {
      if (last_bracket_ == '{' && c != '}' && open_.first_line == 1) {
        out().Hint(line_, "not valid JSON: a key needs double quotes", 1);
      }
      open_.depth = 0;
      if (c == '{' || c == '[') Open(c);
    } else if (absl::ascii_isalnum(c) || c == '-' || c == '+' || c == '.') {
      open_.word += c;
    } else if (EndWord()) {
      TakePunctuation(c);
    }
  }

  // Every format starts with brackets and then a key.
  bool LeadsToKey(char c) const {
    return absl::ascii_isspace(c) ||
           (last_bracket_ == '{' ? c == '"' : c == '{' || c == '[');
  }

  void TakeInString(char c) {
    if (c == '\n') return Break("not valid JSON: a string is cut off");
    // Some writers do not escape the backslashes of Windows paths.
    if (open_.escaped && !absl::StrContains(R"("\/bfnrtu)", c))
      open_.text += '\\';
    open_.text += c;
    open_.in_string = open_.escaped || c != '"';
    open_.escaped = !open_.escaped && c == '\\';
  }

  bool EndWord() {
    if (open_.word.empty()) return true;
    const std::optional<absl::string_view> word = StandardWord(open_.word);
    if (!word) {
      BreakAt(open_.word);
      return false;
    }
    open_.text.append(word->data(), word->size());
    open_.word.clear();
    return true;
  }

  void TakePunctuation(char c) {
    // Indentation is most of a document, and line ends are kept for messages.
    if (c == ' ' && open_.text.back() <= ' ') return;
    open_.text += c;
    if (c == '"') {
      open_.has_string = open_.in_string = true;
    } else if (c == ',') {
      ++open_.values;
    } else if (c == '{' || c == '[') {
      last_bracket_ = c;
      ++open_.values;
      open_.closers += CloserOf(c);
      if (++open_.depth <= kMaxNesting) return;
      Break(absl::StrCat("JSON is nested past the limit of ", kMaxNesting,
                         " levels"));
    } else if (c == '}' || c == ']') {
      open_.closers.pop_back();
      if (--open_.depth == 0) return Deliver();
      if (c == '}' && open_.depth <= 2 && open_.closers.back() == ']') {
        open_.whole_size = open_.text.size();
        open_.whole_closers = open_.closers;
      }
    } else if (c != ':' && !absl::ascii_isspace(c)) {
      BreakAt({&c, 1});
    }
  }

  void BreakAt(absl::string_view text) {
    Break(absl::StrCat("not valid JSON: unexpected ", model::Quote(text)));
  }

  // What is indented under a broken document's start is the rest of it, and
  // must not pass for a document of its own.
  void Break(absl::string_view cause) {
    const std::string error = absl::StrCat("line ", line_, ": ", cause);
    if (out().options().interrupted && open_.whole_size > 0) {
      out().Warn(line_, "kept the whole entries of a broken JSON document",
                 error);
      open_.text.resize(open_.whole_size);
      open_.text.append(open_.whole_closers.rbegin(),
                        open_.whole_closers.rend());
      Deliver();
    } else {
      Skip(error);
    }
    broken_indent_ = open_.indent;
    open_ = {};
  }

  void Skip(absl::string_view error) {
    // A few characters further down are more likely a log's own.
    if (open_.first_line == 1 || open_.text.size() > 40) {
      out().Hint(0, absl::StrCat(error, "; ", kRewriteRemedy),
                 open_.text.size());
    }
    if (open_.has_string && line_ > open_.first_line) {
      out().Warn(open_.first_line, "skipped a broken JSON document", error);
    }
  }

  void NoteRead(const JsonFormat& format) {
    out().NoteFormat(format.name);
    out().EndTrials();
    last_read_line_ = line_;
  }

  void Deliver() {
    if (!CheckLimits()) return;
    for (const JsonFormat* format : formats_) {
      if (format->try_read != nullptr && format->try_read(open_.text, out())) {
        return NoteRead(*format);
      }
    }
    const absl::StatusOr<Json> root = Json::Parse(open_.text, open_.first_line);
    if (!root.ok()) return Skip(root.status().message());
    for (const JsonFormat* format : formats_) {
      if (!format->matches(*root)) continue;
      NoteRead(*format);
      return format->read(*root, open_.text, out());
    }
    HintAtToolFlag(*root, out());
    if (std::cmp_less_equal(open_.text.size(), out().hint_weight())) return;
    out().Hint(open_.first_line,
               absl::StrCat("JSON with the keys ", DescribeKeys(*root), " is ",
                            formats_.size() == 1 ? "not in that format"
                                                 : "in no known format"),
               open_.text.size());
  }

  const std::vector<const JsonFormat*> formats_;
  Document open_;
  char last_bracket_ = 0;
  int64_t line_ = 0;
  int64_t last_read_line_ = 0;
  size_t indent_ = 0;
  std::optional<size_t> broken_indent_;
};

}  // namespace

std::unique_ptr<Reader> MakeJsonFinder(std::vector<const JsonFormat*> formats,
                                       Collector& out) {
  return std::make_unique<JsonFinder>(std::move(formats), out);
}

}  // namespace benchwatch::formats
