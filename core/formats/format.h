// The four kinds of format: JSON, XML, tables and logs. registry.h says how to
// add one.
//
// A format only turns what it is given into calls of a Collector. By then,
// syntax/ has dealt with gzip, encodings, line ends, colour codes, CI
// timestamps and the text around a document. Units are converted afterwards.
#ifndef CORE_FORMATS_FORMAT_H_
#define CORE_FORMATS_FORMAT_H_

#include <memory>

#include "absl/strings/string_view.h"
#include "core/formats/collector.h"
#include "core/formats/syntax/lines.h"

namespace benchwatch::formats {

class Json;
class Table;
class XmlDocument;

// For a JSON or XML document that is broken.
inline constexpr absl::string_view kRewriteRemedy =
    "have the tool write its report again, to a file of its own";

// Is shown every line of an input that may be in any format, and keeps little
// of it until it recognises its own.
class Reader {
 public:
  explicit Reader(Collector& out) : out_(out) {}
  virtual ~Reader() = default;

  virtual void Read(const Line& line) = 0;
  // True if the last line was certainly this reader's, and so no one else's.
  virtual bool OwnsLine() const { return false; }
  // Called once, after the last line.
  virtual void Finish() {}

 protected:
  Collector& out() const { return out_; }

 private:
  Collector& out_;
};

// Each kind's `name` is what --format takes. Where several formats match, the
// first in registry.cc wins, so `matches` should look for what only its tool
// writes.

struct JsonFormat {
  absl::string_view name;
  bool (*matches)(const Json& root);
  // `text` is the document as standard JSON.
  void (*read)(const Json& root, absl::string_view text, Collector& out);
  // Optional. Reads a document straight from its text, which is quicker and
  // needs less memory. If it returns false, it has added nothing.
  bool (*try_read)(absl::string_view text, Collector& out) = nullptr;
};

struct XmlFormat {
  absl::string_view name;
  // The names that its root element can have.
  absl::string_view roots[2];
  void (*read)(const XmlDocument& document, Collector& out);
};

struct TableFormat {
  absl::string_view name;
  // `table` holds only a row that may be its first.
  bool (*matches)(const Table& table);
  void (*read)(const Table& table, Collector& out);
};

// Its reader sees only whole lines. `make_reader` is MakeReader<YourReader>.
struct LogFormat {
  absl::string_view name;
  std::unique_ptr<Reader> (*make_reader)(Collector& out);
};

template <typename LogReader>
std::unique_ptr<Reader> MakeReader(Collector& out) {
  return std::make_unique<LogReader>(out);
}

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_FORMAT_H_
