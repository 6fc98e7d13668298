#include "core/formats/registry.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace benchwatch::formats {
namespace {

template <typename Action>
void ForEachKind(auto& formats, Action action) {
  action(formats.json);
  action(formats.xml);
  action(formats.tables);
  action(formats.logs);
}

}  // namespace

std::vector<absl::string_view> Formats::Names() const {
  std::vector<absl::string_view> names;
  ForEachKind(*this, [&](const auto& kind) {
    for (const auto* format : kind) names.push_back(format->name);
  });
  return names;
}

Formats FindFormats(absl::string_view name) {
  Formats formats{
      .json = {&kBenchwatchJson, &kPytestBenchmark, &kGoogleBenchmark, &kJmh,
               &kHyperfine, &kBenchmarkDotNet, &kRspecJson, &kAsv, &kPyperf,
               &kVitest, &kJulia, &kBenchmarkIpsJson, &kActionHistory,
               &kActionCustomJson, &kBencher},
      .xml = {&kJunit, &kCatch2Xml, &kTrx},
      .tables = {&kLuaJitCsv, &kLongCsv, &kWideCsv},
      .logs =
          {&kGoBench,      &kLibtest,     &kCriterion,     &kCatch2Console,
           &kOsu,          &kRspecText,   &kNinjaLog,      &kMonoAot,
           &kCpuSampler,   &kPerfStat,    &kGnuTime,       &kJmhText,
           &kGoJson,       &kGoTests,     &kGoogleConsole, &kDivan,
           &kIaiCallgrind, &kBenchmarkJs, &kRubyBenchmark, &kBenchmarkIpsText,
           &kDart},
  };
  if (name.empty()) return formats;
  ForEachKind(formats, [&](auto& kind) {
    std::erase_if(kind, [&](const auto* format) {
      return format->name != name &&
             !absl::StartsWith(format->name, absl::StrCat(name, "-"));
    });
  });
  return formats;
}

}  // namespace benchwatch::formats
