// pprof's profile.proto: https://github.com/google/pprof/tree/main/proto
//
// It is read field by field, as a parsed message can take fifty times the
// memory of its bytes.
#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "core/formats/profiles/read_profile.h"
#include "core/formats/syntax/decoder.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/profile/call_tree.h"
#include "core/profile/names.h"
#include "google/protobuf/io/coded_stream.h"

namespace benchwatch::formats {
namespace {

constexpr size_t kMaxPprofBytes = size_t{64} << 20;
// Texts, functions, locations and their lines.
constexpr size_t kMaxPprofEntries = 2'000'000;
// Of one sample.
constexpr size_t kMaxPprofFrames = 10'000;

// The fields of its message Profile.
enum PprofField {
  kPprofSampleType = 1,
  kPprofSample = 2,
  kPprofLocation = 4,
  kPprofFunction = 5,
  kPprofString = 6,
  kPprofPeriodType = 11,
  kPprofPeriod = 12,
  kPprofDefaultSampleType = 14,
  kPprofLastField = 15,
};

struct WireField {
  int number = 0;
  bool is_integer = false;
  uint64_t integer = 0;
  absl::string_view bytes;
};

google::protobuf::io::CodedInputStream WireStream(absl::string_view bytes) {
  return google::protobuf::io::CodedInputStream(
      reinterpret_cast<const uint8_t*>(bytes.data()),
      static_cast<int>(bytes.size()));
}

// False if the message is damaged. pprof has only these two wire types.
bool ForEachWireField(absl::string_view message,
                      absl::FunctionRef<void(const WireField&)> visit) {
  constexpr uint32_t kVarint = 0;
  constexpr uint32_t kLengthDelimited = 2;
  auto stream = WireStream(message);
  while (stream.CurrentPosition() < std::ssize(message)) {
    const uint32_t tag = stream.ReadTag();
    WireField field{.number = static_cast<int>(tag >> 3),
                    .is_integer = (tag & 7) == kVarint};
    if (field.number == 0 || !stream.ReadVarint64(&field.integer)) return false;
    if (!field.is_integer) {
      field.bytes = message.substr(stream.CurrentPosition(), field.integer);
      if ((tag & 7) != kLengthDelimited || field.bytes.size() < field.integer) {
        return false;
      }
      stream.Skip(static_cast<int>(field.bytes.size()));
    }
    visit(field);
  }
  return true;
}

// A repeated integer field, packed or not.
std::vector<uint64_t> WireIntegers(absl::string_view message, int number) {
  std::vector<uint64_t> all;
  const auto add = [&all](uint64_t value) {
    if (all.size() < kMaxPprofFrames) all.push_back(value);
  };
  ForEachWireField(message, [&](const WireField& field) {
    if (field.number != number) return;
    if (field.is_integer) return add(field.integer);
    auto stream = WireStream(field.bytes);
    for (uint64_t value = 0; stream.ReadVarint64(&value);) add(value);
  });
  return all;
}

uint64_t WireInteger(absl::string_view message, int number) {
  const std::vector<uint64_t> all = WireIntegers(message, number);
  return all.empty() ? 0 : all.back();
}

// It has no signature, so its first fields must be well-formed and its own.
bool IsPprof(const InputStart& start) {
  int fields = 0;
  bool fits = true;
  bool has_type = false;
  ForEachWireField(start.bytes, [&](const WireField& field) {
    ++fields;
    fits &= field.number <= kPprofLastField &&
            !(field.is_integer && field.number <= kPprofString);
    if (field.number != kPprofSampleType || field.is_integer) return;
    // Two small indices.
    has_type = field.bytes.size() >= 4 && field.bytes.size() <= 8 &&
               WireInteger(field.bytes, 1) > 0 &&
               WireInteger(field.bytes, 2) > 0;
    fits &= has_type;
  });
  return fits && has_type && fields > 1;
}

class PprofReader {
 public:
  explicit PprofReader(absl::string_view bytes) : bytes_(bytes) {}

  absl::StatusOr<ProfileFile> Read() && {
    const bool whole = ForEachWireField(
        bytes_, [this](const WireField& field) { ReadTables(field); });
    if (entries_ > kMaxPprofEntries) {
      return absl::InvalidArgumentError(
          absl::StrCat("it has more than ", kMaxPprofEntries,
                       " names and locations; profile less code"));
    }
    if (!whole || types_.empty() || strings_.empty()) {
      return absl::InvalidArgumentError(
          "it is not a whole pprof profile; have the profiler write it again");
    }
    const size_t column = ChooseColumn();
    ForEachWireField(bytes_, [&](const WireField& field) {
      if (field.number == kPprofSample) ReadSample(field.bytes, column);
    });
    ProfileFile file;
    tree_.WriteTo(file.profile);
    SetUnit(types_[column], file.profile);
    return file;
  }

 private:
  // Indices of strings.
  struct ValueType {
    uint64_t type = 0;
    uint64_t unit = 0;
  };

  absl::string_view String(uint64_t index) const {
    return index < strings_.size() ? strings_[index] : "";
  }

  void ReadTables(const WireField& field) {
    if (field.number == kPprofSample || ++entries_ > kMaxPprofEntries) return;
    const auto integer = [&](int number) {
      return WireInteger(field.bytes, number);
    };
    if (field.number == kPprofSampleType) {
      types_.push_back({integer(1), integer(2)});
    } else if (field.number == kPprofPeriodType) {
      period_type_ = {integer(1), integer(2)};
    } else if (field.number == kPprofPeriod) {
      period_ = static_cast<double>(field.integer);
    } else if (field.number == kPprofDefaultSampleType) {
      default_type_ = field.integer;
    } else if (field.number == kPprofString) {
      strings_.push_back(field.bytes);
    } else if (field.number == kPprofFunction) {
      // Its name, or else its symbol.
      names_[integer(1)] = integer(2) != 0 ? integer(2) : integer(3);
    } else if (field.number == kPprofLocation) {
      std::vector<uint64_t>& functions = locations_[integer(1)];
      ForEachWireField(field.bytes, [&](const WireField& line) {
        if (line.number == 4 && ++entries_ <= kMaxPprofEntries) {
          functions.push_back(WireInteger(line.bytes, 1));
        }
      });
    }
  }

  // As pprof does, but benchmarks measure what was allocated, not what is left.
  size_t ChooseColumn() const {
    for (const absl::string_view name :
         {absl::string_view("alloc_space"), String(default_type_)}) {
      for (size_t i = 0; i < types_.size() && !name.empty(); ++i) {
        if (String(types_[i].type) == name) return i;
      }
    }
    return types_.size() - 1;
  }

  int FunctionOf(uint64_t id) {
    const auto name = names_.find(id);
    const uint64_t index = name == names_.end() ? 0 : name->second;
    const auto [entry, added] =
        ids_.try_emplace(std::min<uint64_t>(index, strings_.size()));
    if (added) entry->second = tree_.Symbol(String(index));
    return entry->second;
  }

  void ReadSample(absl::string_view sample, size_t column) {
    const std::vector<uint64_t> values = WireIntegers(sample, 2);
    if (column >= values.size() || static_cast<int64_t>(values[column]) <= 0) {
      return;
    }
    // Locations, and the functions inlined at one, come innermost first.
    std::vector<int> stack;
    for (const uint64_t id : WireIntegers(sample, 1)) {
      const auto location = locations_.find(id);
      if (location == locations_.end() || location->second.empty()) {
        stack.push_back(tree_.Function(profile::kUnknownFunction));
        continue;
      }
      constexpr size_t kMaxInlined = 32;
      const std::vector<uint64_t>& functions = location->second;
      for (size_t i = 0; i < std::min(functions.size(), kMaxInlined); ++i) {
        stack.push_back(FunctionOf(functions[i]));
      }
    }
    std::ranges::reverse(stack);
    const auto cost = static_cast<double>(values[column]);
    tree_.Add(stack, cost);
    if (cheapest_ == 0 || cost < cheapest_) cheapest_ = cost;
  }

  void SetUnit(const ValueType& type, v1::Profile& profile) const {
    const model::Unit unit = model::ParseUnit(String(type.unit));
    const bool is_count = String(type.unit) == "count";
    for (double& cost : *profile.mutable_node_costs()) cost = unit.ToBase(cost);
    const bool has_period =
        period_ > 0 && String(period_type_.unit) == String(type.unit);
    profile.set_period(has_period ? unit.ToBase(period_)
                       : is_count ? 1
                                  : unit.ToBase(cheapest_));
    profile.set_unit(model::ToStorableText(
        is_count || unit.name.empty() ? String(type.type) : unit.name,
        model::kMaxNameBytes));
  }

  const absl::string_view bytes_;
  size_t entries_ = 0;
  std::vector<absl::string_view> strings_;
  std::vector<ValueType> types_;
  ValueType period_type_;
  double period_ = 0;
  uint64_t default_type_ = 0;
  // By id: each function's name, and each location's functions.
  absl::flat_hash_map<uint64_t, uint64_t> names_;
  absl::flat_hash_map<uint64_t, std::vector<uint64_t>> locations_;
  // The tree's functions, by the index of their names.
  absl::flat_hash_map<uint64_t, int> ids_;
  profile::CallTree tree_;
  double cheapest_ = 0;
};

absl::StatusOr<ProfileFile> ReadPprof(std::istream& input) {
  std::string bytes;
  RETURN_IF_ERROR(Decode(input, [&](absl::string_view chunk) {
    absl::StrAppend(&bytes, chunk);
    return bytes.size() <= kMaxPprofBytes
               ? absl::OkStatus()
               : absl::InvalidArgumentError(absl::StrCat(
                     "it is a pprof profile of more than ",
                     kMaxPprofBytes >> 20, " MiB; profile for a shorter time"));
  }));
  return PprofReader(bytes).Read();
}

}  // namespace

const ProfileFormat kPprof = {"pprof", IsPprof, ReadPprof};

}  // namespace benchwatch::formats
