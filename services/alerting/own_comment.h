// A comment of ours on a pull request. It is posted once, even if the delivery
// is interrupted and retried.
#ifndef SERVICES_ALERTING_OWN_COMMENT_H_
#define SERVICES_ALERTING_OWN_COMMENT_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "core/report/forge_links.h"
#include "services/alerting/forges/forge.h"
#include "storage/database/database.h"
#include "storage/queues/announcements.h"

namespace benchwatch::alerting {

// What a delivery to a forge works with.
struct ForgeDelivery {
  storage::Database& database;
  Forge& forge;
  storage::DestinationKey destination;
  std::string project;
  // Ends in "/", unless it is empty.
  std::string public_url;
  // False where those who read the repository could not open the pages.
  bool links_to_pages = true;
  // Whether the server has a secret for webhooks.
  bool takes_events = false;
  report::ForgeLinks links;
};

// How each of our comments begins.
inline constexpr char kOwnCommentStart[] = "<!-- benchwatch ";

// 128 random bits in hexadecimal.
std::string NewRandomId();

// Its first line is a hidden marker. Anyone can copy that, so a comment is
// taken for ours only if we also wrote it.
class OwnComment {
 public:
  // `subject` identifies it among the project's comments.
  static absl::StatusOr<OwnComment> Load(const ForgeDelivery& delivery,
                                         std::string subject);

  // Posts a comment that is never edited, nor replaced if it is deleted.
  static absl::Status PostOnce(const ForgeDelivery& delivery,
                               std::string subject, int pull_request,
                               const std::string& markdown);

  // The pull request that it was sent to, even if it never arrived, or 0.
  int pull_request() const { return record_.pull_request; }
  // Whether it is known to have arrived, even if it has been deleted since.
  bool arrived() const { return record_.comment_id != 0; }

  // Looks for it on the forge, and returns whether it is there.
  absl::StatusOr<bool> Find(int pull_request);
  // As the forge has it. Find must have returned true.
  const Comment& found() const { return *found_; }
  // Whether it was found, and has this text.
  bool Has(const std::string& markdown) const;
  // Call Find first. Posts the comment, or edits it if its text differs.
  absl::Status Write(const std::string& markdown);

 private:
  OwnComment(const ForgeDelivery& delivery, std::string subject);

  std::string MarkerStart() const;
  std::string BodyOf(const std::string& markdown) const;
  absl::Status Search();
  absl::Status Save() const;

  const ForgeDelivery* delivery_;
  std::string subject_;
  storage::CommentRecord record_;
  std::optional<Comment> found_;
};

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_OWN_COMMENT_H_
