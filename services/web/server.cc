#include "services/web/server.h"

#include <curl/curl.h>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <thread>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "services/web/connection.h"

namespace benchwatch::web {
namespace {

std::string DecodeQueryPart(const std::string& part) {
  const std::string spaced = absl::StrReplaceAll(part, {{"+", " "}});
  int size = 0;
  const std::unique_ptr<char, void (*)(void*)> decoded(
      curl_easy_unescape(nullptr, spaced.c_str(), 0, &size), curl_free);
  return decoded ? std::string(decoded.get(), size) : "";
}

class Listener : public Server {
 public:
  explicit Listener(ServerOptions options) : state_(std::move(options)) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): only for lack of memory.
  ~Listener() override {
    if (!thread_.joinable()) return;
    state_.stopping = true;
    asio::post(state_.io, [this] {
      ErrorCode ignored;
      std::ignore = acceptor_.close(ignored);
      while (CloseLongestWaiting()) {
      }
    });
    thread_.join();
  }

  int port() const override { return port_; }

  void PrepareTls() {
    if (state_.options.certificate == nullptr) return;
    SSL_CTX* tls =
        state_.tls.emplace(asio::ssl::context::tls_server).native_handle();
    SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION);
    state_.options.certificate->AttachTo(tls);
  }

  // On the first of the host's addresses that can be had.
  absl::Status Listen() {
    ErrorCode error;
    for (const auto& entry : Tcp::resolver(state_.io).resolve(
             state_.options.host, absl::StrCat(state_.options.port),
             Tcp::resolver::passive, error)) {
      try {
        acceptor_ = Tcp::acceptor(state_.io, entry.endpoint());
      } catch (const boost::system::system_error& failure) {
        error = failure.code();
        continue;
      }
      port_ = acceptor_.local_endpoint().port();
      Accept();
      thread_ = std::thread([this] { state_.io.run(); });
      return absl::OkStatus();
    }
    return absl::FailedPreconditionError(error.message());
  }

 private:
  void Accept() {
    acceptor_.async_accept([this](ErrorCode error, Tcp::socket socket) {
      if (state_.stopping) return;
      if (error) return AcceptLater();
      if (state_.connections.size() < state_.options.limits.connections ||
          CloseLongestWaiting()) {
        Serve(state_, std::move(socket));
      }
      Accept();
    });
  }

  // The process has probably run out of file descriptors.
  void AcceptLater() {
    CloseLongestWaiting();
    pause_.expires_after(std::chrono::milliseconds(10));
    pause_.async_wait([this](ErrorCode) { Accept(); });
  }

  // False if no connection waits for its client.
  bool CloseLongestWaiting() {
    for (Connection* connection : state_.connections) {
      if (!connection->waits_for_client()) continue;
      connection->Close();
      return true;
    }
    return false;
  }

  ServerState state_;
  Tcp::acceptor acceptor_{state_.io};
  asio::steady_timer pause_{state_.io};
  int port_ = 0;
  std::thread thread_;
};

}  // namespace

Fields DecodeFields(absl::string_view encoded) {
  Fields fields;
  for (const absl::string_view item :
       absl::StrSplit(encoded, '&', absl::SkipEmpty())) {
    const std::pair<std::string, std::string> pair =
        absl::StrSplit(item, absl::MaxSplits('=', 1));
    fields.emplace(DecodeQueryPart(pair.first), DecodeQueryPart(pair.second));
  }
  return fields;
}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(ServerOptions options) {
  auto listener = std::make_unique<Listener>(std::move(options));
  listener->PrepareTls();
  if (absl::Status status = listener->Listen(); !status.ok()) return status;
  return listener;
}

}  // namespace benchwatch::web
