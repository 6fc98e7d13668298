// The only file that includes Boost.Beast, which is slow to compile.
#include "services/web/connection.h"

#include <poll.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <exception>
#include <limits>
#include <sstream>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/synchronization/notification.h"

namespace benchwatch::web {
namespace {

namespace http = ::boost::beast::http;
using Message = http::request<http::buffer_body>;

// How long a connection that is to be closed may take to finish.
constexpr std::chrono::seconds kClosingTime(1);

Response Refusal(http::status status, absl::string_view reason) {
  return {static_cast<int>(status), "text/plain", absl::StrCat(reason, "\n")};
}

Request ReadRequest(const Message& message) {
  const auto [path, query] = std::pair<std::string, std::string>(
      absl::StrSplit(std::string(message.target()), absl::MaxSplits('?', 1)));
  Request request = {.query = DecodeFields(query),
                     .method = std::string(message.method_string()),
                     .path = path};
  for (const auto& field : message) {
    std::string& value =
        request
            .headers[absl::AsciiStrToLower(std::string(field.name_string()))];
    absl::StrAppend(&value, value.empty() ? "" : ", ",
                    std::string(field.value()));
  }
  return request;
}

// Sets all of a response's head but what tells the body's length.
void SetHead(const Response& response, http::response_header<>& head) {
  head.result(response.status);
  head.set(http::field::content_type, response.content_type);
  head.set("X-Content-Type-Options", "nosniff");
  for (const auto& [name, value] : response.headers) head.set(name, value);
}

// Lives for as long as one of its operations is under way.
class HttpConnection final
    : public Connection,
      public Stream,
      public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(ServerState& server, Tcp::socket socket)
      : server_(server),
        limits_(server.options.limits),
        socket_(std::move(socket)),
        deadline_(server.io),
        buffer_(2 * limits_.header_bytes),
        place_(server.connections.insert(server.connections.end(), this)) {}
  ~HttpConnection() override { Close(); }

  void Start() {
    ErrorCode ignored;
    std::ignore = socket_.set_option(Tcp::no_delay(true), ignored);
    peer_ = socket_.remote_endpoint(ignored).address().to_string();
    if (!server_.tls) return ReadHeader();
    AwaitClient(limits_.read_time);
    tls_.emplace(socket_, *server_.tls);
    tls_->async_handshake(asio::ssl::stream_base::server,
                          [self = shared_from_this()](ErrorCode error) {
                            if (!error) self->ReadHeader();
                          });
  }

  bool waits_for_client() const override { return !handling_; }

  void Close() override {
    if (!socket_.is_open()) return;
    server_.connections.erase(place_);
    ErrorCode ignored;
    std::ignore = socket_.close(ignored);
    stop_.request_stop();
  }

  absl::StatusOr<absl::string_view> Read() override {
    constexpr size_t kPieceBytes = 64 << 10;
    if (parser_->is_done()) return absl::string_view();
    if (body_piece_.empty()) {
      body_piece_.resize(kPieceBytes);
      // Beast reads no more at a time than the buffer has room for.
      buffer_.reserve(buffer_.max_size());
      const std::string expect(parser_->get()[http::field::expect]);
      if (absl::EqualsIgnoreCase(expect, "100-continue") && IsHttp11()) {
        WriteBytes("HTTP/1.1 100 Continue\r\n\r\n");
      }
    }
    http::buffer_body::value_type& room = parser_->get().body();
    room.data = body_piece_.data();
    room.size = body_piece_.size();
    const ErrorCode error =
        Await(limits_.body_time, [this](auto& stream, auto done) {
          http::async_read(stream, buffer_, *parser_, std::move(done));
        });
    if (error && error != http::error::need_buffer) {
      return absl::InvalidArgumentError(
          "the body was cut off, malformed or too slow; send it again");
    }
    return absl::string_view(body_piece_.data(),
                             body_piece_.size() - room.size);
  }

  bool Write(const Response& piece) override {
    std::string bytes;
    if (!std::exchange(answering_, true)) {
      keep_alive_ = keep_alive_ && IsHttp11() && parser_->is_done();
      http::response<http::empty_body> head;
      SetHead(piece, head);
      head.keep_alive(keep_alive_);
      head.chunked(IsHttp11());
      std::ostringstream text;
      text << head.base();
      bytes = text.str();
    }
    if (!IsHttp11()) {
      bytes += piece.body;
    } else if (!piece.body.empty()) {
      absl::StrAppend(&bytes, absl::Hex(piece.body.size()), "\r\n", piece.body,
                      "\r\n");
    }
    return WriteBytes(bytes);
  }

  std::stop_token stop_token() const override { return stop_.get_token(); }

 private:
  bool IsHttp11() const { return parser_->get().version() >= 11; }

  // Calls `use` with the TLS stream, or with the plain socket if there is none.
  template <typename Use>
  void WithStream(Use use) {
    if (tls_) {
      use(*tls_);
    } else {
      use(socket_);
    }
  }

  // For a worker: has the I/O thread start an operation, and waits for its end.
  template <typename Operation>
  ErrorCode Await(std::chrono::milliseconds time, Operation start) {
    absl::Notification ended;
    ErrorCode result;
    const auto done = [&](ErrorCode error, size_t) {
      result = error;
      AwaitHandler();
      ended.Notify();
    };
    asio::post(server_.io, [&] {
      if (server_.stopping) Close();
      handling_ = false;
      AwaitClient(time);
      WithStream([&](auto& stream) { start(stream, done); });
    });
    ended.WaitForNotification();
    return result;
  }

  bool WriteBytes(const std::string& bytes) {
    return !Await(limits_.write_time, [&bytes](auto& stream, auto done) {
      asio::async_write(stream, asio::buffer(bytes), std::move(done));
    });
  }

  // Ends an answer that Write began.
  void WriteLast(const Response& last) {
    const bool whole = Write(last) && last.status == 200 &&
                       (!IsHttp11() || WriteBytes("0\r\n\r\n"));
    keep_alive_ = keep_alive_ && whole;
  }

  // While a handler works, looks every second for a reason to stop it.
  void AwaitHandler() {
    handling_ = true;
    deadline_.expires_after(std::chrono::seconds(1));
    deadline_.async_wait([weak = weak_from_this()](ErrorCode cancelled) {
      const std::shared_ptr<HttpConnection> self = weak.lock();
      if (cancelled || !self || !self->handling_) return;
      pollfd hangup = {.fd = self->socket_.native_handle(),
                       .events = POLLRDHUP};
      if (self->server_.stopping || poll(&hangup, 1, 0) > 0) {
        self->stop_.request_stop();
      } else {
        self->AwaitHandler();
      }
    });
  }

  // Closes the connection unless the next step begins within `time`.
  void AwaitClient(std::chrono::milliseconds time) {
    if (!socket_.is_open()) return;
    server_.connections.splice(server_.connections.end(), server_.connections,
                               place_);
    deadline_.expires_after(server_.stopping ? kClosingTime : time);
    deadline_.async_wait([weak = weak_from_this()](ErrorCode cancelled) {
      const std::shared_ptr<HttpConnection> self = weak.lock();
      if (!cancelled && self && self->IsOverdue()) self->Close();
    });
  }

  // A timer that has just run out cannot be cancelled, so it is asked again.
  bool IsOverdue() const {
    return waits_for_client() &&
           deadline_.expiry() <= std::chrono::steady_clock::now();
  }

  void ReadHeader() {
    AwaitClient(limits_.read_time);
    parser_.emplace();
    parser_->header_limit(limits_.header_bytes);
    // Only a stream handler reads a body, and it knows how much to take.
    parser_->body_limit(std::numeric_limits<uint64_t>::max());
    auto next = [self = shared_from_this()](ErrorCode error, size_t) {
      self->OnHeader(error);
    };
    WithStream([&](auto& stream) {
      http::async_read_header(stream, buffer_, *parser_, std::move(next));
    });
  }

  void OnHeader(ErrorCode error) {
    const Message& message = parser_->get();
    keep_alive_ = false;
    if (error == http::error::header_limit ||
        error == http::error::buffer_overflow) {
      return Send(Refusal(http::status::request_header_fields_too_large,
                          "the address or the headers are too long"));
    }
    if (error == http::error::end_of_stream || !parser_->got_some()) return;
    if (error || (message.count(http::field::transfer_encoding) > 0 &&
                  !parser_->chunked())) {
      return Send(Refusal(http::status::bad_request, "this is not HTTP/1.1"));
    }
    keep_alive_ = message.keep_alive();
    Dispatch(message);
  }

  void Dispatch(const Message& message) {
    Request request = ReadRequest(message);
    request.peer = peer_;
    for (const auto& entry : server_.options.stream_handlers) {
      if (!request.path.starts_with(entry.first)) continue;
      return HandOver(server_.stream_workers,
                      [this, &entry, request = std::move(request)] {
                        return entry.second(request, *this);
                      });
    }
    auto found = server_.options.routes.find(request.path);
    const bool takes_posts =
        found != server_.options.routes.end() && found->second.post_handler;
    if (takes_posts && message.method() == http::verb::post) {
      return HandOver(server_.stream_workers,
                      [this, found, request = std::move(request)] {
                        return found->second.post_handler(request, *this);
                      });
    }
    if (!parser_->is_done()) {
      return Send(Refusal(http::status::payload_too_large,
                          "this address takes no body"));
    }
    const bool reads = message.method() == http::verb::get ||
                       message.method() == http::verb::head;
    if (found == server_.options.routes.end() && reads)
      found = server_.options.routes.find("");
    if (found == server_.options.routes.end()) {
      return Send(Refusal(http::status::not_found, "there is no such page"));
    }
    if (!reads) {
      Response refusal =
          Refusal(http::status::method_not_allowed, "use GET or HEAD");
      refusal.headers = {
          {"Allow", takes_posts ? "GET, HEAD, POST" : "GET, HEAD"}};
      return Send(std::move(refusal));
    }
    const Route& route = found->second;
    HandOver(route.urgent ? server_.urgent_workers : server_.workers,
             [&route, request = std::move(request)] {
               return route.handler(request);
             });
  }

  void HandOver(Workers& workers, std::function<Response()> handler) {
    if (workers.pending >= workers.most_pending) {
      return Send(Refusal(http::status::service_unavailable,
                          "too many requests are waiting; try again later"));
    }
    ++workers.pending;
    stop_ = {};
    AwaitHandler();
    // The worker gives its reference back, so that the connection is never
    // destroyed on its thread.
    asio::post(
        workers.threads,
        [self = shared_from_this(), &workers, handler = std::move(handler),
         work = asio::make_work_guard(server_.io)]() mutable {
          Response response = self->RunHandler(handler);
          if (self->answering_) self->WriteLast(response);
          asio::post(work.get_executor(),
                     [self = std::move(self), &workers,
                      response = std::move(response)]() mutable {
                       --workers.pending;
                       self->OnHandled(std::move(response));
                     });
        });
  }

  void OnHandled(Response response) {
    handling_ = false;
    body_piece_ = std::vector<char>();
    if (!std::exchange(answering_, false)) return Send(std::move(response));
    keep_alive_ = keep_alive_ && !server_.stopping;
    OnSent();
  }

  Response RunHandler(const std::function<Response()>& handler) const {
    if (server_.stopping) {
      return Refusal(http::status::service_unavailable,
                     "the server is stopping; try again in a moment");
    }
    try {
      return handler();
    } catch (const std::exception&) {
      return Refusal(http::status::internal_server_error,
                     "the server failed to make this page; its operator can "
                     "check its log");
    }
  }

  void Send(Response response) {
    keep_alive_ = keep_alive_ && !server_.stopping && parser_->is_done();
    response_ = {};
    SetHead(response, response_);
    response_.keep_alive(keep_alive_);
    response_body_ =
        response.shared_body
            ? response.shared_body
            : std::make_shared<const std::string>(std::move(response.body));
    response_.content_length(response_body_->size());
    if (parser_->get().method() != http::verb::head) {
      response_.body() = {response_body_->data(), response_body_->size()};
    }
    AwaitClient(limits_.write_time);
    auto next = [self = shared_from_this()](ErrorCode error, size_t) {
      if (!error) self->OnSent();
    };
    WithStream([&](auto& stream) {
      http::async_write(stream, response_, std::move(next));
    });
  }

  void OnSent() {
    response_ = {};
    response_body_.reset();
    if (keep_alive_) return ReadHeader();
    AwaitClient(parser_->is_done() ? kClosingTime : limits_.read_time);
    if (!tls_) return Linger();
    tls_->async_shutdown(
        [self = shared_from_this()](ErrorCode) { self->Linger(); });
  }

  // Closing a socket with unread input resets it, and the client may then lose
  // the response. So input is read and dropped until the time is up.
  void Linger() {
    ErrorCode ignored;
    std::ignore = socket_.shutdown(Tcp::socket::shutdown_send, ignored);
    DropInput();
  }

  void DropInput() {
    buffer_.clear();
    asio::async_read(socket_, buffer_.prepare(buffer_.max_size()),
                     [self = shared_from_this()](ErrorCode error, size_t) {
                       if (!error) self->DropInput();
                     });
  }

  ServerState& server_;
  const Limits& limits_;
  Tcp::socket socket_;
  std::optional<asio::ssl::stream<Tcp::socket&>> tls_;
  asio::steady_timer deadline_;
  boost::beast::flat_buffer buffer_;
  // In the server's list, while the socket is open.
  const std::list<Connection*>::iterator place_;
  std::string peer_;
  std::optional<http::request_parser<http::buffer_body>> parser_;
  http::response<http::span_body<const char>> response_;
  std::shared_ptr<const std::string> response_body_;
  bool keep_alive_ = false;
  bool handling_ = false;
  // For the request that is being handled.
  std::stop_source stop_;
  std::vector<char> body_piece_;
  // True once Write has begun the answer.
  bool answering_ = false;
};

}  // namespace

void Serve(ServerState& server, Tcp::socket socket) {
  std::make_shared<HttpConnection>(server, std::move(socket))->Start();
}

}  // namespace benchwatch::web
