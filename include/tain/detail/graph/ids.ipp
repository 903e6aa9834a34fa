// The ids and asset names by which a scene refers to objects.
#pragma once

#include <algorithm>
#include <random>

#include <tain/assets.hpp>
#include <tain/detail/graph/ids.hpp>
#include <tain/detail/value/sort.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE Result<ObjectId> parse_id(std::string_view text) {
  const std::string_view word = trimmed(text);
  ObjectId id = 0;
  bool is_id = !word.empty() && word.size() <= longest_id;
  for (std::size_t i = 0; is_id && i < word.size(); ++i) {
    const std::size_t digit = id_letters.find(lower(word[i]));
    is_id = digit != std::string_view::npos;
    id = id * id_letters.size() + digit + 1;
  }
  if (is_id) return id;
  return failure(ErrorCode::bad_syntax, {excerpt(text), " is not an id, which is 1 to ", longest_id,
                                         " letters, digits and underscores"});
}

TAIN_DETAIL_ONCE ObjectId random_id() {
  std::random_device source;
  return mixed_id(source(), source());
}

TAIN_DETAIL_ONCE ObjectId IdIndex::seal() {
  sort_items(runs_, [](const Run& a, const Run& b) { return a.first < b.first; });
  for (std::size_t i = 1; i < runs_.size(); ++i) {
    if (runs_[i].first - runs_[i - 1].first < runs_[i - 1].count) return runs_[i].first;
  }
  return 0;
}

TAIN_DETAIL_ONCE std::size_t IdIndex::find(ObjectId id) const noexcept {
  const auto after = std::upper_bound(runs_.begin(), runs_.end(), id,
                                      [](ObjectId wanted, const Run& run) { return wanted < run.first; });
  if (after == runs_.begin() || id - after[-1].first >= after[-1].count) return nowhere;
  return after[-1].position + static_cast<std::size_t>(id - after[-1].first);
}

}  // namespace tain::detail

namespace tain {

TAIN_DETAIL_ONCE void set_asset_name(Ref<const Object> object, std::string_view name) {
  if (object) detail::make_extras(raw(object)).asset = name;
}

TAIN_DETAIL_ONCE std::string_view asset_name(Weak<const Object> object) noexcept {
  const detail::SceneExtras* const extras =
      detail::is_present(raw(object)) ? detail::extras_of(raw(object)) : nullptr;
  return extras != nullptr ? std::string_view(extras->asset) : std::string_view();
}

}  // namespace tain
