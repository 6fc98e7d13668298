// An HTTP/1.1 server that bounds headers, bodies, connections and slow clients.
#ifndef SERVICES_WEB_SERVER_H_
#define SERVICES_WEB_SERVER_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/web/server_certificate.h"

namespace benchwatch::web {

using Fields = std::multimap<std::string, std::string>;

// Decodes "a=1&b=2": an address's query, or the body of a form.
Fields DecodeFields(absl::string_view encoded);

struct Request {
  Fields query;
  // By name in lower case. The values of a repeated header are joined by ", ".
  std::map<std::string, std::string> headers;
  // The client's IP address.
  std::string peer;
  std::string method;
  // Without the query, and not decoded.
  std::string path;
};

struct Response {
  int status = 200;
  std::string content_type;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
  // In place of `body`, for a large one that many responses have in common.
  std::shared_ptr<const std::string> shared_body;
};

// The connection of one request, for a handler that reads a body or answers
// piece by piece. Its calls block, each for a limited time.
class Stream {
 public:
  virtual ~Stream() = default;

  // The next bytes of the body, which stay valid until the next call. Empty at
  // its end. Until the first call, a client that asks for permission to send
  // the body does not get it.
  virtual absl::StatusOr<absl::string_view> Read() = 0;

  // Sends the body of `piece`; the first time, also its status and headers.
  // False if the client is gone. The handler's own response is then the last
  // piece, and unless its status is 200 the answer is visibly cut off after it.
  virtual bool Write(const Response& piece) = 0;

  // A stop is requested when the client hangs up, or the server stops.
  virtual std::stop_token stop_token() const = 0;
};

using StreamHandler = std::function<Response(const Request&, Stream&)>;

// Answers GET and HEAD, and refuses their bodies by the header.
struct Route {
  // Called on a worker thread, and may block.
  std::function<Response(const Request&)> handler;
  // Urgent routes have workers of their own, so they never wait for the others.
  bool urgent = false;
  // If set, it answers POST.
  StreamHandler post_handler;
};

struct Limits {
  // The request line and all headers.
  uint32_t header_bytes = 32 << 10;
  // For the TLS handshake, and for each request's header to arrive in full.
  std::chrono::milliseconds read_time = std::chrono::seconds(10);
  // For the client to take a whole response, or one piece of it.
  std::chrono::milliseconds write_time = std::chrono::seconds(60);
  // One more closes the connection that has waited longest for its client.
  size_t connections = 512;
  size_t workers = 8;
  // Requests that run or wait for a worker. One more gets status 503. Urgent
  // routes count apart, and all counts together stay below `connections`.
  size_t pending_requests = 128;
  // Requests to stream handlers, each of which has a thread. They count apart
  // too.
  size_t streams = 192;
  // For each 64 KiB of a request's body.
  std::chrono::milliseconds body_time = std::chrono::seconds(30);
};

struct ServerOptions {
  // A name, or an address without brackets.
  std::string host;
  // 0 asks for any free one.
  int port = 0;
  // Null for no TLS. It must outlive the server.
  ServerCertificate* certificate = nullptr;
  // By path. One with the empty path answers for all that are unknown.
  std::map<std::string, Route> routes;
  // By the start of the path. They get requests of any method.
  std::map<std::string, StreamHandler> stream_handlers;
  Limits limits;
};

// Serves until it is destroyed, which lets running handlers finish.
class Server {
 public:
  // FailedPrecondition if it cannot listen.
  static absl::StatusOr<std::unique_ptr<Server>> Start(ServerOptions options);
  virtual ~Server() = default;

  virtual int port() const = 0;
};

}  // namespace benchwatch::web

#endif  // SERVICES_WEB_SERVER_H_
