#include "core/profile/names.h"

#include <string>
#include <utility>

#include "core/model/validate.h"
#include "gtest/gtest.h"

namespace benchwatch::profile {
namespace {

TEST(NamesTest, AreDemangledAndShortened) {
  const std::pair<const char*, const char*> cases[] = {
      {"_ZN9Tokenizer4CopyEPKcm", "Tokenizer::Copy"},
      {"__ZN9Tokenizer4CopyEPKcm", "Tokenizer::Copy"},
      {"_ZNSt6vectorIiSaIiEE9push_backERKi.isra.0", "std::vector::push_back"},
      {"_ZN12_GLOBAL__N_15ParseEv", "Parse"},
      {"unsigned long a::B<int, C<char> >::f<2>(int (*)(char)) const &",
       "a::B::f"},
      {"(anonymous namespace)::Name[abi:cxx11](int) [clone .cold]", "Name"},
      {"bool operator< <int>(A<int> const&, int)", "operator<"},
      {"Less::operator()(int, int) const", "Less::operator()"},
      {"Stream::operator<<(int)", "Stream::operator<<"},
      {"Handle::operator->()", "Handle::operator->"},
      {"operator new(unsigned long)", "operator new"},
      {"Run(int)::{lambda(int)#1}::operator()(int) const",
       "Run::{lambda#1}::operator()"},
      {"hash.constprop.0.isra.0+0x1f", "hash"},
      {"memcpy@@GLIBC_2.14", "memcpy"},
      {"_ZN3lex5parse17h0123456789abcdefE", "lex::parse"},
      {"<alloc::vec::Vec<T> as core::ops::Drop>::drop",
       "<alloc::vec::Vec<T> as core::ops::Drop>::drop"},
      {"_$LT$lex..Token$u20$as$u20$core..Clone$GT$::clone",
       "<lex::Token as core::Clone>::clone"},
      {"github.com/a/b/lex.(*Tokenizer).Copy", "lex.(*Tokenizer).Copy"},
      {"java/util/HashMap.get_[j]", "java/util/HashMap.get"},
      {"parse (lex/parser.py:120)", "parse (lex/parser.py)"},
      {"block (2 levels) in <top (required)>",
       "block (2 levels) in <top (required)>"},
      {"Array#<<", "Array#<<"},
      {"<img src=x onerror=alert(1)>", "<img src=x onerror=alert(1)>"},
      {"0x00007f10", "[unknown]"},
      {"", "[unknown]"},
      {"_Znonsense", "_Znonsense"},
  };
  for (const auto& [symbol, name] : cases) {
    EXPECT_EQ(ReadableName(symbol), name) << symbol;
  }
}

TEST(NamesTest, StayShortWhateverTheSymbolExpandsTo) {
  // Each argument is a pair of the one before it.
  std::string symbol = "_Z1fSt4pairIiiE";
  for (const char level : std::string("0123456789ABCDEFGHIJKLMNOPQRSTUVWXY")) {
    symbol += std::string("S_IS") + level + "_S" + level + "_E";
  }
  EXPECT_EQ(ReadableName(symbol), "f");
  EXPECT_EQ(ReadableName(std::string(100'000, 'x')).size(),
            model::kMaxNameBytes);
}

}  // namespace
}  // namespace benchwatch::profile
