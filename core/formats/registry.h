// Every format. To add one:
//  1. Write readers/NAME.cc, which defines a constant of one of the four kinds
//     in format.h. Good examples are hyperfine.cc (JSON), catch2_xml.cc (XML),
//     csv_wide.cc (a table) and ninja_log.cc (a log). The build finds the file.
//  2. Declare the constant below, and list it in FindFormats in registry.cc.
//  3. Put a small sample in tests/core/formats/samples, named after the format.
//     samples_test.cc says how to write its golden file.
//  4. Describe the format in docs/formats.md.
#ifndef CORE_FORMATS_REGISTRY_H_
#define CORE_FORMATS_REGISTRY_H_

#include <vector>

#include "absl/strings/string_view.h"
#include "core/formats/format.h"

namespace benchwatch::formats {

extern const JsonFormat kActionCustomJson;
extern const JsonFormat kActionHistory;
extern const JsonFormat kAsv;
extern const JsonFormat kBencher;
extern const JsonFormat kBenchmarkDotNet;
extern const JsonFormat kBenchmarkIpsJson;
extern const JsonFormat kBenchwatchJson;
extern const JsonFormat kGoogleBenchmark;
extern const JsonFormat kHyperfine;
extern const JsonFormat kJmh;
extern const JsonFormat kJulia;
extern const JsonFormat kPyperf;
extern const JsonFormat kPytestBenchmark;
extern const JsonFormat kRspecJson;
extern const JsonFormat kVitest;
extern const XmlFormat kCatch2Xml;
extern const XmlFormat kJunit;
extern const XmlFormat kTrx;
extern const TableFormat kLongCsv;
extern const TableFormat kLuaJitCsv;
extern const TableFormat kWideCsv;
extern const LogFormat kBenchmarkIpsText;
extern const LogFormat kBenchmarkJs;
extern const LogFormat kCatch2Console;
extern const LogFormat kCpuSampler;
extern const LogFormat kCriterion;
extern const LogFormat kDart;
extern const LogFormat kDivan;
extern const LogFormat kGnuTime;
extern const LogFormat kGoBench;
extern const LogFormat kGoJson;
extern const LogFormat kGoTests;
extern const LogFormat kGoogleConsole;
extern const LogFormat kIaiCallgrind;
extern const LogFormat kJmhText;
extern const LogFormat kLibtest;
extern const LogFormat kMonoAot;
extern const LogFormat kNinjaLog;
extern const LogFormat kOsu;
extern const LogFormat kPerfStat;
extern const LogFormat kRspecText;
extern const LogFormat kRubyBenchmark;

// Within a kind, in the order in which they are tried.
struct Formats {
  std::vector<const JsonFormat*> json;
  std::vector<const XmlFormat*> xml;
  std::vector<const TableFormat*> tables;
  std::vector<const LogFormat*> logs;

  std::vector<absl::string_view> Names() const;
};

// The format called `name`, or those of a family ("csv" for "csv-long" and
// "csv-wide"), or all if `name` is empty.
Formats FindFormats(absl::string_view name);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_REGISTRY_H_
