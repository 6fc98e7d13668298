// Telling the user what there is to choose from.
#ifndef CORE_SURVEY_LIST_NAMES_H_
#define CORE_SURVEY_LIST_NAMES_H_

#include <set>
#include <string>

namespace benchwatch::survey {

// "a", "b" and so on, for a message. A long list is cut short.
std::string ListNames(const std::set<std::string>& names);

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_LIST_NAMES_H_
