// Plays a copy of the level. The level itself waits in its own stage, so Stop has nothing to restore.

#include <algorithm>
#include <chrono>

#include "session.hpp"

namespace editor {
namespace {

/// The copy has its entities in the same order.
void copy_selection(Stage& from, Stage& copy) {
  from.trim_selection();
  const std::vector<Object> originals = from.entities();
  const std::vector<Object> copies = copy.entities();
  for (const Object selected : from.selection) {
    const auto at = static_cast<std::size_t>(std::ranges::find(originals, selected) - originals.begin());
    copy.selection.push_back(at < copies.size() ? copies[at] : copy.level());
  }
}

}  // namespace

Outcome Session::play() {
  if (is_prefab_open()) return check_level_is_shown();
  if (!is_playing()) {
    const tain::Result<Object> copy = tain::clone_graph(heap, scene_.level());
    if (!copy) return passed_on(copy);
    enter(play_, *copy, nullptr);
    copy_selection(scene_, play_);
  }
  is_paused = false;
  return "";
}

Outcome Session::step(std::size_t ticks) {
  const Outcome playing = play();
  is_paused = true;
  return playing ? tick(ticks) : playing;
}

Outcome Session::stop() {
  if (!is_playing()) return refusal(tain::ErrorCode::not_found, "the game is not playing");
  return_to_level();
  return "";
}

Outcome Session::tick(std::size_t count) {
  if (is_prefab_open()) return check_level_is_shown();
  for (; count > 0; --count) {
    scripting.start_clock();
    if (const auto done = tain::call(*stage().level(), "tick", tick_seconds); !done) return passed_on(done);
    heap.step(std::chrono::microseconds{200});
  }
  return "";
}

}  // namespace editor
