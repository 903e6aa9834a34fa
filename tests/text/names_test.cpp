// The text writer checks most names a word at a time.

#include <gtest/gtest.h>

#include <string>
#include <tain/detail/text/writer.hpp>

namespace text_names_test {

TEST(TextNames, EveryByteCountsInEveryPlace) {
  for (std::size_t size = 1; size <= 18; ++size) {
    for (std::size_t at = 0; at < size; ++at) {
      for (int byte = 0; byte < 256; ++byte) {
        std::string name = std::string("az_AZ09az_AZ09az_A").substr(0, size);
        name[at] = static_cast<char>(byte);
        ASSERT_EQ(tain::detail::is_plain_field(name), tain::detail::is_name_char(name[at])) << name;
      }
    }
  }
}

}  // namespace text_names_test
