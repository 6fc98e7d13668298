#include "services/alerting/own_comment.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/random/random.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/model/digest.h"
#include "core/model/status_macros.h"
#include "storage/queues/replies.h"

namespace benchwatch::alerting {

std::string NewRandomId() {
  absl::BitGen random;
  return absl::StrFormat("%016x%016x", absl::Uniform<uint64_t>(random),
                         absl::Uniform<uint64_t>(random));
}

OwnComment::OwnComment(const ForgeDelivery& delivery, std::string subject)
    : delivery_(&delivery), subject_(std::move(subject)) {}

absl::StatusOr<OwnComment> OwnComment::Load(const ForgeDelivery& delivery,
                                            std::string subject) {
  OwnComment comment(delivery, std::move(subject));
  RETURN_IF_ERROR(delivery.database.Read(
      [&](storage::Transaction& transaction) -> absl::Status {
        ASSIGN_OR_RETURN(comment.record_, storage::LoadCommentRecord(
                                              transaction, delivery.destination,
                                              comment.subject_));
        return absl::OkStatus();
      }));
  return comment;
}

absl::Status OwnComment::PostOnce(const ForgeDelivery& delivery,
                                  std::string subject, int pull_request,
                                  const std::string& markdown) {
  ASSIGN_OR_RETURN(OwnComment comment, Load(delivery, std::move(subject)));
  if (comment.arrived()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const bool exists, comment.Find(pull_request));
  return exists ? absl::OkStatus() : comment.Write(markdown);
}

absl::StatusOr<bool> OwnComment::Find(int pull_request) {
  if (arrived()) {
    ASSIGN_OR_RETURN(
        found_, delivery_->forge.GetComment(pull_request, record_.comment_id));
    if (found_) return true;
    record_ = {};
  }
  record_.pull_request = pull_request;
  if (record_.nonce.empty()) record_.nonce = NewRandomId();
  RETURN_IF_ERROR(Search());
  return found_.has_value();
}

// Forges drop the space at a comment's end.
std::string OwnComment::BodyOf(const std::string& markdown) const {
  return absl::StrCat(MarkerStart(), record_.nonce, " -->\n\n",
                      absl::StripTrailingAsciiWhitespace(markdown));
}

bool OwnComment::Has(const std::string& markdown) const {
  return found_ && found_->body == BodyOf(markdown);
}

absl::Status OwnComment::Write(const std::string& markdown) {
  if (Has(markdown)) return absl::OkStatus();
  const std::string body = BodyOf(markdown);
  Forge& forge = delivery_->forge;
  if (found_)
    return forge.EditComment(record_.pull_request, record_.comment_id, body);
  RETURN_IF_ERROR(Save());
  if (delivery_->takes_events) {
    RETURN_IF_ERROR(
        delivery_->database.Write([&](storage::Transaction& transaction) {
          return storage::ExpectWebhookEvent(transaction,
                                             delivery_->destination);
        }));
  }
  ASSIGN_OR_RETURN(record_.comment_id,
                   forge.AddComment(record_.pull_request, body));
  return Save();
}

// A digest, as the subject can hold users' text.
std::string OwnComment::MarkerStart() const {
  return absl::StrCat(
      kOwnCommentStart,
      model::Digest().AddText(delivery_->project).AddText(subject_).Finish(),
      " ");
}

absl::Status OwnComment::Search() {
  ASSIGN_OR_RETURN(
      const std::vector<Comment> marked,
      delivery_->forge.ListComments(record_.pull_request, MarkerStart()));
  if (marked.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Account own, delivery_->forge.GetOwnAccount());
  const auto is_ours = [&](const Comment& comment) {
    if (!absl::StartsWith(comment.body, MarkerStart())) return false;
    if (own.user_id != 0) return comment.author_id == own.user_id;
    if (!comment.by_app) return false;
    // Where either app is unknown, ours is the first comment by an app that has
    // our nonce, which was secret until then.
    return own.app_id != 0 && comment.app_id != 0
               ? comment.app_id == own.app_id
               : absl::StartsWith(comment.body, MarkerStart() + record_.nonce);
  };
  for (const Comment& comment : marked) {
    if (!is_ours(comment)) continue;
    record_.comment_id = comment.id;
    found_ = comment;
    return Save();
  }
  return absl::OkStatus();
}

absl::Status OwnComment::Save() const {
  return delivery_->database.Write([&](storage::Transaction& transaction) {
    return storage::SaveCommentRecord(transaction, delivery_->destination,
                                      subject_, record_);
  });
}

}  // namespace benchwatch::alerting
