// Pooled connections and transactions. All of libpqxx, and its exceptions, stay
// behind this header. Nothing outlives a transaction on a connection, so a
// pooler in transaction mode can stand in between.
#ifndef STORAGE_DATABASE_DATABASE_H_
#define STORAGE_DATABASE_DATABASE_H_

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "absl/types/span.h"
#include "core/model/status_macros.h"
#include "storage/database/fair_pool.h"
#include "storage/database/memory_budget.h"
#include "storage/database/values.h"
#include "storage/database/waits.h"

namespace pqxx {
class result;            // NOLINT(readability-identifier-naming)
class transaction_base;  // NOLINT(readability-identifier-naming)
}  // namespace pqxx

namespace benchwatch::storage {

class IndexCache;

class Rows {
 public:
  explicit Rows(std::shared_ptr<const pqxx::result> result);

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Field at(int row, int column) const;

  std::vector<std::string> Texts(int column) const;

  // The messages in one bytea column.
  template <typename Message>
  absl::StatusOr<std::vector<Message>> Messages(int column) const {
    std::vector<Message> messages(size_);
    for (int row = 0; row < size_; ++row) {
      RETURN_IF_ERROR(at(row, column).ParseInto(&messages[row]));
    }
    return messages;
  }

 private:
  std::shared_ptr<const pqxx::result> result_;
  int size_;
};

// Rows for `unnest($2::type[], $3::type[], ...)`: many rows in one statement.
class Batch {
 public:
  void Add(std::initializer_list<Value> row);
  bool empty() const { return columns_.empty(); }
  // `leading`, and then one array for each column.
  std::vector<Value> After(std::initializer_list<Value> leading) const;

 private:
  std::vector<std::vector<Value>> columns_;
};

// Locks that are held until the transaction ends. The numbers are frozen, as
// replicas of different versions must agree.
enum class Lock {
  kMigration = 1,
  kCommits = 2,
  kAnalysis = 3,
  kAlerts = 4,
  kSeries = 5
};

// After any error, return it: the transaction can only be rolled back.
class Transaction {
 public:
  Transaction(pqxx::transaction_base& work, Waits& waits, IndexCache& indexes)
      : work_(work), waits_(waits), indexes_(indexes) {}

  // Whether a statement has failed.
  bool failed() const { return failed_; }

  IndexCache& indexes() { return indexes_; }

  absl::StatusOr<Rows> Query(const std::string& sql,
                             absl::Span<const Value> parameters = {});
  // Without parameters, `sql` may hold several statements.
  absl::Status Execute(const std::string& sql,
                       absl::Span<const Value> parameters = {});

  // Loads the rows that `produce` writes into "table (column, ...)".
  using RowSink = absl::FunctionRef<void(std::initializer_list<Value>)>;
  absl::Status Copy(const std::string& target,
                    absl::FunctionRef<void(RowSink)> produce);

  // Reserves that much for what is about to be read, which may mean waiting.
  // The largest amount counts, until the transaction ends.
  absl::Status ExpectMemory(int64_t bytes);

  // Waits for as long as another transaction holds the lock.
  absl::Status Hold(Lock lock, int64_t project_id);

 private:
  // Runs a statement, and turns what it throws into a status.
  absl::Status Send(absl::FunctionRef<void()> statement);

  pqxx::transaction_base& work_;
  bool failed_ = false;
  Waits& waits_;
  IndexCache& indexes_;
};

// Thread-safe. Unavailable means that PostgreSQL could not be reached; after a
// write, it may have been committed all the same. A statement has five minutes,
// or what the thread's deadline leaves.
class Database {
 public:
  // `url` is a libpq connection string. Connections are made when needed.
  explicit Database(std::string url, int max_connections = 16);
  ~Database();

  // Commits if `body` returns OK. It runs again after a deadlock, and after a
  // wait for memory or for a lock, during which it has no connection.
  using Body = absl::FunctionRef<absl::Status(Transaction&)>;
  absl::Status Write(Body body);
  // `body` sees one snapshot.
  absl::Status Read(Body body);
  // The same for a `body` that can run again, and so needs no connection while
  // it waits for memory.
  absl::Status ReadRestartable(Body body);
  // OK if a transaction can be had.
  absl::Status Ping();

 private:
  struct Session;
  using Connection = std::unique_ptr<Session>;

  absl::Status Run(const char* mode, Waits& waits, Body body);
  // Replaces a connection that is null or dead.
  absl::Status Begin(const char* mode, Connection& connection);
  // Null stands for the right to make a new connection.
  Connection Borrow();
  void ReturnToPool(Connection connection);

  const std::string url_;
  MemoryBudget reading_budget_;
  const std::unique_ptr<IndexCache> indexes_;
  FairPool connections_;
  absl::Mutex mutex_;
  std::vector<Connection> idle_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace benchwatch::storage

#endif  // STORAGE_DATABASE_DATABASE_H_
