// The parts that pages are made of, and the document around them.
#ifndef CORE_HTML_LAYOUT_H_
#define CORE_HTML_LAYOUT_H_

#include <string>
#include <utility>
#include <vector>

#include "core/html/markup.h"
#include "core/html/site.h"
#include "core/report/page.h"

namespace benchwatch::html {

// A report::Table whose cells can hold links and drawings.
struct HtmlTable {
  explicit HtmlTable(const report::Table& table);

  // Links the cell that names the row, such as its benchmark.
  void LinkName(size_t row, const std::string& address);

  // `heading` must be that of a column.
  Html& Cell(size_t row, const std::string& heading);

  // Nothing if there are no rows. A column of empty cells is left out. Where
  // room is short, each row wraps, with its headings before its numbers.
  Html Draw() const;

  std::vector<report::Column> columns;
  std::vector<std::vector<Html>> rows;
};

// A page's heading, and the facts below it.
Html Heading(const Html& title, const Html& facts);

// Nothing if `content` is empty.
Html Section(const Html& title, const Html& content);

// A box with a title on the left and a key `figure` on the right.
Html Card(const Html& title, const Html& figure, const Html& content,
          const std::string& anchor = "");

// The page's main message, in the colour of the headline's first span.
Html Banner(const report::Text& headline, const Html& details);
// The same, with `linked` standing for the headline.
Html Banner(const report::Text& headline, const Html& linked,
            const Html& details);

Html Paragraphs(const std::vector<report::Text>& paragraphs);

// A paragraph in small grey type. Nothing if `remark` is empty.
Html Remark(const Html& remark);

// Says that `rest` more things of a kind were left out, if any were.
Html OmittedRemark(size_t rest, const std::string& noun,
                   const Html& advice = {});

// A link drawn as a button, one of a row of choices.
Html Chip(const std::string& address, const Html& label, bool current);

// As report::JoinFacts.
Html JoinHtmlFacts(const std::vector<Html>& facts);

using FormFields = std::vector<std::pair<std::string, std::string>>;

// Inputs that a form sends along unseen. Empty values are left out.
Html HiddenInputs(const FormFields& fields);

// Asks the page `action` for the names with some words, as its `find`.
Html SearchForm(const std::string& action, const FormFields& hidden,
                const std::string& find);

// A whole HTML document, which loads no other file. `title` may be empty.
std::string Document(const Site& site, const std::string& title,
                     const Html& content);

}  // namespace benchwatch::html

#endif  // CORE_HTML_LAYOUT_H_
