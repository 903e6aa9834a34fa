// after_clone on objects that lie behind getters and adapters.
#include <gtest/gtest.h>

#include <memory>
#include <tain/tain.hpp>
#include <utility>
#include <vector>

namespace after_clone_test {

using namespace tain::annotations;

struct Part {
  TAIN_CLASS(Part)
  TAIN_MEMBER(copied, after_clone) void copied() { ++generation; }
  TAIN_MEMBER(generation, saved) int generation = 0;
};

struct Boxed {
  std::vector<Part> parts{1};
};

}  // namespace after_clone_test

template <>
struct tain::Adapter<after_clone_test::Boxed> {
  using Form = std::vector<after_clone_test::Part>;
  static Form to_form(const after_clone_test::Boxed& boxed) { return boxed.parts; }
  static after_clone_test::Boxed from_form(Form parts) { return {std::move(parts)}; }
};

namespace after_clone_test {

class Hidden {
  TAIN_CLASS(Hidden)

 public:
  using Shared = std::shared_ptr<Part>;

  TAIN_MEMBER(plain, saved) Part plain;
  TAIN_MEMBER(part, getter("part"), saved) [[nodiscard]] Part part() const { return part_; }
  TAIN_MEMBER(set_part, setter("part")) void set_part(Part part) { part_ = part; }
  TAIN_MEMBER(shared, getter("shared"), saved) [[nodiscard]] Shared shared() const { return shared_; }
  TAIN_MEMBER(set_shared, setter("shared")) void set_shared(Shared shared) { shared_ = std::move(shared); }

 private:
  Part part_;
  Shared shared_ = std::make_shared<Part>();
};

/// Its getter shows a member that is a property too.
struct Shown {
  TAIN_CLASS(Shown)
  TAIN_MEMBER(stored, transient) Part stored;
  TAIN_MEMBER(part, getter("part"), saved) [[nodiscard]] Part part() const { return stored; }
  TAIN_MEMBER(set_part, setter("part")) void set_part(Part part) { stored = part; }
};

template <class T>
T cloned(const T& original) {
  return *tain::clone(original).value().template get_if<T>();
}

TEST(AfterCloneInCopies, RunsOnceOnWhatAGetterOrAFormGives) {
  const Hidden original;
  const Hidden copy = cloned(original);
  EXPECT_EQ(copy.plain.generation, 1);
  EXPECT_EQ(copy.part().generation, 1);
  EXPECT_EQ(copy.shared()->generation, 1);
  EXPECT_EQ(original.shared()->generation, 0);
  EXPECT_EQ(cloned(Shown()).stored.generation, 1);
  EXPECT_EQ(cloned(Boxed()).parts.at(0).generation, 1);
}

}  // namespace after_clone_test
