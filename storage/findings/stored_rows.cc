#include "storage/findings/stored_rows.h"

#include <utility>

namespace benchwatch::storage {

StoredRows::StoredRows(Rows rows) : rows_(std::move(rows)) {
  for (int row = 0; row < rows_.size(); ++row) {
    row_of_id_[rows_.at(row, 0).Integer()] = row;
  }
}

bool StoredRows::RemoveAndCompare(int64_t id, int position,
                                  const google::protobuf::MessageLite& body) {
  const auto row = row_of_id_.extract(id);
  return row && rows_.at(row.mapped(), 1).Integer() == position &&
         rows_.at(row.mapped(), 2).Bytes() == BytesOf(body);
}

std::vector<int64_t> StoredRows::RemainingIds() const {
  std::vector<int64_t> ids;
  ids.reserve(row_of_id_.size());
  for (const auto& [id, row] : row_of_id_) ids.push_back(id);
  return ids;
}

}  // namespace benchwatch::storage
