// One client's connection, and what all of a server's connections share.
//
// One thread does all reading and writing without blocking, and owns the state
// of the listener and its connections. Workers only run handlers, and have that
// thread do a stream's reads and writes.
#ifndef SERVICES_WEB_CONNECTION_H_
#define SERVICES_WEB_CONNECTION_H_

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/thread_pool.hpp>
#include <cstddef>
#include <list>
#include <optional>
#include <utility>

#include "services/web/server.h"

namespace benchwatch::web {

namespace asio = ::boost::asio;
using ErrorCode = ::boost::system::error_code;
using Tcp = asio::ip::tcp;

// What the listener needs of a connection, to make room for another.
class Connection {
 public:
  virtual ~Connection() = default;

  // False while the client waits for a handler.
  virtual bool waits_for_client() const = 0;
  // Makes its operations fail.
  virtual void Close() = 0;
};

struct Workers {
  Workers(size_t count, size_t most) : threads(count), most_pending(most) {}

  asio::thread_pool threads;
  const size_t most_pending;
  size_t pending = 0;
};

// What the listener shares with its connections.
struct ServerState {
  explicit ServerState(ServerOptions given) : options(std::move(given)) {}

  const ServerOptions options;
  std::optional<asio::ssl::context> tls;
  // Those that are open, in the order in which they began their present wait.
  std::list<Connection*> connections;
  std::atomic<bool> stopping = false;
  asio::io_context io{1};
  Workers workers{options.limits.workers, options.limits.pending_requests};
  Workers urgent_workers{2, options.limits.pending_requests};
  Workers stream_workers{options.limits.streams, options.limits.streams};
};

// Answers the requests that come on `socket`, until either side closes it.
void Serve(ServerState& server, Tcp::socket socket);

}  // namespace benchwatch::web

#endif  // SERVICES_WEB_CONNECTION_H_
