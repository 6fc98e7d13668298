// Folded stacks: a line for each stack, with its weight at the end.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/formats/profiles/read_profile.h"
#include "core/formats/profiles/skipped_lines.h"
#include "core/model/status_macros.h"
#include "core/profile/call_tree.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::formats {
namespace {

struct FoldedLine {
  absl::string_view stack;
  double weight = 0;
};

std::optional<FoldedLine> ParseFoldedLine(absl::string_view text) {
  constexpr double kMaxWeight = 1e18;
  const size_t gap = text.find_last_of(" \t");
  FoldedLine line{.stack = text.substr(0, gap)};
  if (gap >= text.size() - 1 || !absl::ascii_isdigit(text[gap + 1]) ||
      !absl::SimpleAtod(text.substr(gap + 1), &line.weight) ||
      line.weight > kMaxWeight) {
    return std::nullopt;
  }
  return line;
}

// Other logs also have lines that end in a number, so most must be stacks.
bool IsFolded(const InputStart& start) {
  size_t weighted = 0;
  size_t stacks = 0;
  for (const std::string& text : start.lines) {
    if (!ParseFoldedLine(text)) continue;
    ++weighted;
    if (absl::StrContains(text, ';') && !absl::StrContains(text, "; "))
      ++stacks;
  }
  // The last line may be cut off, and a profiler may have said something first.
  return stacks > 0 && 4 * stacks >= weighted &&
         3 * weighted >= 2 * (start.lines.size() - 1) &&
         (weighted > 1 || start.lines.size() == 1);
}

// A weight is mostly a number of samples. But stackcollapse-perf adds up the
// samples' periods, and taking those for samples would hide their noise. Even
// the rarest stacks then have large weights, which are about one period.
double WeightOfOneSample(const std::vector<double>& weights) {
  constexpr double kLeastPeriod = 10'000;
  constexpr size_t kManyStacks = 20;
  int64_t divisor = 0;
  for (const double weight : weights) {
    divisor = std::gcd(divisor, std::llround(weight));
  }
  if (divisor >= kLeastPeriod) return static_cast<double>(divisor);
  if (weights.size() < kManyStacks) return 1;
  const double rare = stats::Quantile(weights, 0.25);
  return rare >= kLeastPeriod ? rare : 1;
}

absl::StatusOr<ProfileFile> ReadFolded(std::istream& input) {
  constexpr size_t kWeightsKept = 100'000;
  profile::CallTree tree;
  SkippedLines skipped;
  std::vector<double> weights;
  std::vector<int> stack;
  RETURN_IF_ERROR(ForEachLine(input, [&](const Line& line) {
    if (line.trimmed.empty() || line.trimmed[0] == '#') return absl::OkStatus();
    const std::optional<FoldedLine> folded = ParseFoldedLine(line.trimmed);
    if (!folded || !line.starts || !line.ends) {
      skipped.Add(line);
    } else if (folded->weight > 0) {
      stack.clear();
      for (const absl::string_view symbol :
           absl::StrSplit(folded->stack, ';')) {
        stack.push_back(tree.Symbol(symbol));
      }
      tree.Add(stack, folded->weight);
      if (weights.size() < kWeightsKept) weights.push_back(folded->weight);
    }
    return absl::OkStatus();
  }));
  ProfileFile file;
  tree.WriteTo(file.profile);
  const double sample = WeightOfOneSample(weights);
  for (double& cost : *file.profile.mutable_node_costs()) cost /= sample;
  file.profile.set_unit("samples");
  file.profile.set_period(1);
  skipped.AddWarning("a stack with a count", file.warnings);
  return file;
}

}  // namespace

const ProfileFormat kFoldedStacks = {"folded", IsFolded, ReadFolded};

}  // namespace benchwatch::formats
