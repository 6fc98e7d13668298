// Tells which findings or incidents are stored as they now are.
#ifndef STORAGE_FINDINGS_STORED_ROWS_H_
#define STORAGE_FINDINGS_STORED_ROWS_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "google/protobuf/message_lite.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

class StoredRows {
 public:
  // Rows of (id, position, body).
  explicit StoredRows(Rows rows);

  // Takes the row with that id out, if there is one. True if it says the same.
  bool RemoveAndCompare(int64_t id, int position,
                        const google::protobuf::MessageLite& body);

  std::vector<int64_t> RemainingIds() const;

 private:
  Rows rows_;
  absl::flat_hash_map<int64_t, int> row_of_id_;
};

}  // namespace benchwatch::storage

#endif  // STORAGE_FINDINGS_STORED_ROWS_H_
