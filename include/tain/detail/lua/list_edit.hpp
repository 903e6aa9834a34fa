// Rearranges a list in one edit. Its elements move whole, and the proxies that scripts hold move with them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tain/detail/lua/incoming.hpp>
#include <tain/detail/scene/patch_containers.hpp>

namespace tain::detail::script {

/// A caller plans the edit, in indices from 0. An index that the plan does not fill keeps its element.
class ListEdit {
 public:
  /// `list` is the index of the list's proxy on the stack.
  ListEdit(Scripts& scripts, lua_State* state, int list) noexcept
      : scripts_(scripts),
        state_(state),
        list_(list),
        proxy_(as<Proxy>(lua_touserdata(state, list))),
        route_(scripts, Walk::Purpose::edit),
        reader_(scripts, state) {}

  Result<void> run(FunctionRef<Result<void>()> plan) {
    if (auto made = make_anchors(); !made) return made;
    const auto edit = [&](const Place& place, const Trail& trail) -> Result<bool> {
      if (shape(place.type) != Shape::sequence)
        return trail.blame(ErrorCode::wrong_type, {"it is no longer a list"});
      place_ = &place;
      trail_ = &trail;
      new_size = old_size_ = sequence().size(place.address);
      Result<void> done = plan();
      if (done && moves_.empty() && arrivals_.empty() && new_size == old_size_) return false;
      if (done) done = commit();
      // Hooks may run scripts, which must find their proxies right.
      if (done && !route_.may_refuse()) update_proxies();
      return done ? Result<bool>(true) : failure(done);
    };
    if (auto done = route_.follow(proxy_, edit); !done) return done;
    if (route_.may_refuse()) update_proxies();
    if (status_) status_ = detach_dropped();
    return status_ ? hand_over(scripts_, state_, reader_.gifts, {&list_, 1}) : status_;
  }

  // For the plan.

  std::size_t new_size = 0;
  /// An element that loses its place, and that a script holds, lives on. Otherwise the script keeps a copy.
  bool keeps_dropped = false;
  /// The plan may put a value whose proxy then stands for the element.
  bool expects_gifts = false;

  [[nodiscard]] std::size_t size() const noexcept { return old_size_; }
  [[nodiscard]] bool is_fixed() const noexcept { return sequence().fixed; }
  [[nodiscard]] const Trail& trail() const noexcept { return *trail_; }
  [[nodiscard]] Reader& reader() noexcept { return reader_; }
  [[nodiscard]] View element(std::size_t index) const {
    return {sequence().element(), sequence().at(place_->address, index)};
  }
  [[nodiscard]] bool is_linked_to(std::size_t index) { return route_.is_linked_to(element(index)); }

  /// Where the element is that the value at this index of the stack stands for; `nowhere` if not in this
  /// list.
  [[nodiscard]] std::size_t index_of(int value) const {
    const PartProxy* const part = child_of(proxy_, scripts_.proxy_at(state_, value));
    return part != nullptr && follow_element(*part, *place_, scripts_.build) && part->index() < old_size_
               ? part->index()
               : nowhere;
  }

  void move(std::size_t to, std::size_t from) {
    if (to != from) moves_.push_back({to, from});
  }

  Result<void> copy(std::size_t to, std::size_t from) {
    Result<Value> copied = copy_of(element(from), true);
    if (!copied) return trail_->index(from + 1).blame(copied.error());
    arrivals_.push_back({to, Incoming(std::move(*copied))});
    return {};
  }

  /// From the value at this index of the stack.
  Result<void> put(std::size_t to, int value, bool takes_elements = false) {
    const Proxy* const proxy = scripts_.proxy_at(state_, value);
    const bool is_first = proxy == nullptr || offered_.insert(proxy).second;
    const Incoming::Target target{scripts_,
                                  state_,
                                  reader_,
                                  proxy_,
                                  place_->part(sequence().element(), nullptr),
                                  sequence().move_element,
                                  is_first && !route_.may_refuse()};
    arrivals_.push_back({to, Incoming()});
    return arrivals_.back().value.prepare(target, value, trail_->index(to + 1), takes_elements);
  }

 private:
  struct Move {
    std::size_t to;
    std::size_t from;
  };
  struct Arrival {
    std::size_t to;
    Incoming value;
  };
  struct Dropped {
    std::size_t index;
    const PartProxy* held = nullptr;
    Value old{};
    bool is_whole = false;
  };

  [[nodiscard]] const SequenceOps& sequence() const noexcept { return ops<SequenceOps>(place_->type); }

  [[nodiscard]] bool has_whole_moves() const noexcept {
    return moves_whole(sequence().element(), sequence().move_element);
  }

  /// An edit at the end, or of one place, costs the same for any length.
  [[nodiscard]] bool is_local() const noexcept {
    if (new_size == old_size_) return moves_.size() <= 1 && arrivals_.size() <= 1;
    return sequence().change_end != nullptr && moves_.empty() &&
           (arrivals_.empty() ? new_size + 1 == old_size_
                              : arrivals_.size() == 1 && new_size == old_size_ + 1);
  }

  Result<void> commit() {
    const Type& type = place_->type;
    if (new_size != old_size_ && sequence().fixed) return cannot_grow(type, *trail_);
    if (auto movable = check_movable(sequence().element()); !movable) return trail_->blame(movable.error());
    if (!moves_.empty() && !has_whole_moves()) {
      return trail_->blame(
          ErrorCode::unsupported,
          {sequence().element().name(), " cannot be moved whole; give it a noexcept move constructor"});
    }
    Result<Value> fresh = is_local() ? Value() : sequence_of_size(type, place_->address, new_size, *trail_);
    if (!fresh) return failure(fresh);
    if (*fresh && sequence().append_moved == nullptr && sequence().size(address_in(*fresh)) != new_size)
      return trail_->blame(ErrorCode::out_of_range, {type.name(), " cannot have ", new_size, " elements"});
    find_dropped();
    if (auto found = find_held(); !found) return found;
    if (auto made = prepare_dropped(); !made) return made;

    // Nothing fails from here on.
    for (Arrival& arrival : arrivals_) arrival.value.leave_its_list();
    take_dropped_out();
    *fresh ? rebuild(*fresh) : change_in_place();
    ++proxy_.edits;
    for (Arrival& arrival : arrivals_) {
      Output key = Output::of_count(arrival.to + 1);
      key.identity = identity_at(*place_, arrival.to, route_.is_stable());
      arrival.value.arrive(std::move(key), placed_);
    }
    return {};
  }

  /// Where a move takes the element, or `nowhere`. The moves are sorted by then.
  [[nodiscard]] std::size_t destination_of(std::size_t index) const noexcept {
    const auto found = std::ranges::lower_bound(moves_, index, {}, &Move::from);
    return found != moves_.end() && found->from == index ? found->to : nowhere;
  }

  void find_dropped() {
    if (!std::ranges::is_sorted(moves_, {}, &Move::from)) std::ranges::sort(moves_, {}, &Move::from);
    const auto vacate = [&](std::size_t index) {
      if (index < old_size_ && destination_of(index) == nowhere) dropped_.push_back({index});
    };
    for (const Move& move : moves_) vacate(move.to);
    for (const Arrival& arrival : arrivals_) vacate(arrival.to);
    for (std::size_t index = new_size; index < old_size_; ++index) vacate(index);
    std::ranges::sort(dropped_, {}, &Dropped::index);
  }

  /// Pushes the list's table of parts, and one that will keep the affected proxies, by their addresses.
  Result<void> make_anchors() {
    if (lua_checkstack(state_, 4) == 0) return no_room();
    if (expects_gifts) {
      if (auto prepared = prepare_for_gifts(scripts_, state_, list_); !prepared) return prepared;
    }
    if (lua_getiuservalue(state_, list_, anchor::parts) != LUA_TTABLE) return {};
    parts_ = lua_gettop(state_);
    return protect(state_, 0, [](lua_State* inner) { return lua_newtable(inner), 1; });
  }

  /// Like all that runs inside the edit, it takes no step of Lua's collector, whose finalizers are scripts.
  Result<void> find_held() {
    if (parts_ == 0 || (moves_.empty() && dropped_.empty())) return {};
    std::vector<std::pair<std::size_t, std::uint64_t>> places;
    if (is_local()) {
      for (const Move& move : moves_) places.emplace_back(move.from, identity_at(*place_, move.from));
      for (const Dropped& gone : dropped_) places.emplace_back(gone.index, identity_at(*place_, gone.index));
    }
    Result<void> anchored = protect(state_, parts_ + 1, [&](lua_State* inner) {
      const auto keep_top = [&] {
        const void* const part = child_of(proxy_, static_cast<const Proxy*>(lua_touserdata(inner, -1)));
        part != nullptr ? lua_rawsetp(inner, parts_ + 1, part) : lua_pop(inner, 1);
      };
      for (const auto& [index, identity] : places) {
        lua_rawgeti(inner, parts_, static_cast<lua_Integer>(index) + 1);
        keep_top();
        Pusher(scripts_, inner).push_identity(identity);
        lua_rawget(inner, parts_);
        keep_top();
      }
      for (lua_pushnil(inner); places.empty() && lua_next(inner, parts_) != 0;) keep_top();
      return 0;
    });
    if (!anchored) return anchored;
    for (lua_pushnil(state_); lua_next(state_, parts_ + 1) != 0; lua_pop(state_, 1))
      held_.push_back(static_cast<PartProxy*>(lua_touserdata(state_, -1)));
    std::erase_if(held_, [&](PartProxy* part) { return !follow_element(*part, *place_, scripts_.build); });
    return {};
  }

  Dropped* dropped_at(std::size_t index) noexcept {
    const auto found = std::ranges::lower_bound(dropped_, index, {}, &Dropped::index);
    return found != dropped_.end() && found->index == index ? &*found : nullptr;
  }

  Result<void> prepare_dropped() {
    for (const PartProxy* const part : held_) {
      Dropped* const gone = dropped_at(part->index());
      if (gone == nullptr || gone->held != nullptr) continue;
      gone->is_whole = keeps_dropped && has_whole_moves();
      Result<Value> old =
          gone->is_whole ? default_object(sequence().element()) : copy_of(innermost(element(gone->index)));
      if (!old && gone->is_whole) return trail_->index(gone->index + 1).blame(old.error());
      if (!old) continue;
      gone->held = part;
      gone->old = std::move(*old);
    }
    return {};
  }

  /// Links to them become null. Their own links go on following.
  void take_dropped_out() {
    if (LinkMove links(place_->type); links) {
      for (const Dropped& gone : dropped_) links.ends(element(gone.index));
    }
    for (Dropped& gone : dropped_) {
      if (!gone.is_whole) continue;
      const View from = element(gone.index);
      const ContextPause no_other_links;
      LinkKeeper inside(gone.old);
      LinkMove links(from);
      relocate(from.type(), address_in(gone.old), address_in(from), sequence().move_element);
      links.arrives(gone.old);
    }
    if (keeps_dropped) LinkKeeper::update_current();
    for (Dropped& gone : dropped_) {
      if (gone.is_whole && !is_shared_pointer(gone.old.type())) route_.removed.push_back(gone.old);
    }
  }

  void rebuild(View fresh) {
    const Elements elements(place_->type, place_->address);
    std::vector<void*> sources(new_size);
    for (std::size_t i = 0; i < new_size && i < old_size_; ++i) sources[i] = elements[i];
    for (const Move& move : moves_) sources[move.to] = elements[move.from];
    for (const Arrival& arrival : arrivals_) sources[arrival.to] = arrival.value.address();
    refill_sequence(place_->address, fresh, sources);
  }

  void change_in_place() {
    const Type& type = sequence().element();
    const auto place_at = [&](std::size_t index, void* from) {
      LinkMove links(place_->type);
      links.leaves({type, from});
      if (index < old_size_) {
        relocate(type, address_in(element(index)), from, sequence().move_element);
      } else {
        status_ = change_end(place_->type, place_->address, from, *trail_);
      }
      links.arrives(element(index));
    };
    for (const Move& move : moves_) place_at(move.to, address_in(element(move.from)));
    for (const Arrival& arrival : arrivals_) place_at(arrival.to, arrival.value.address());
    if (new_size < old_size_) status_ = change_end(place_->type, place_->address, nullptr, *trail_);
  }

  void update_proxies() {
    move_proxies();
    if (status_) status_ = hand_over(scripts_, state_, placed_, {&list_, 1});
  }

  void move_proxies() {
    std::erase_if(held_, [&](PartProxy* part) {
      const std::size_t to = destination_of(part->index());
      part->is_gone = dropped_at(part->index()) != nullptr;
      if (to != nowhere) part->move_to(to);
      return to == nowhere;
    });
    if (held_.empty()) return;
    status_ = protect(state_, parts_ + 1, [&](lua_State* inner) {
      for (const PartProxy* const part : held_) {
        lua_rawgetp(inner, parts_ + 1, part);
        lua_rawseti(inner, parts_, static_cast<lua_Integer>(part->index()) + 1);
      }
      return 0;
    });
  }

  Result<void> detach_dropped() {
    for (Dropped& gone : dropped_) {
      if (gone.held == nullptr) continue;
      Output old = Output::of_value(std::move(gone.old), gone.is_whole ? Origin::removed : Origin::replaced);
      Result<void> done = protect(state_, parts_ + 1, [&](lua_State* inner) {
        lua_rawgetp(inner, parts_ + 1, gone.held);
        Pusher(scripts_, inner).detach(parts_ + 2, old);
        return 0;
      });
      if (!done) return done;
    }
    return {};
  }

  Scripts& scripts_;
  lua_State* state_;
  int list_;
  int parts_ = 0;
  const Proxy& proxy_;
  Route route_;
  Reader reader_;
  const Place* place_ = nullptr;
  const Trail* trail_ = nullptr;
  std::size_t old_size_ = 0;
  std::vector<Move> moves_;
  std::vector<Arrival> arrivals_;
  std::vector<Dropped> dropped_;
  std::vector<PartProxy*> held_;
  std::unordered_set<const Proxy*> offered_;
  Gifts placed_;
  /// Lua may run out of memory after the list has changed.
  Result<void> status_;
};

/// The length of a list, or `nowhere` for any other value.
inline Result<std::size_t> list_length(const Scripts& scripts, const Proxy& proxy) {
  std::size_t size = nowhere;
  const auto measure = [&](const Place& place, const Trail& /*trail*/) -> Result<bool> {
    if (shape(place.type) == Shape::sequence) size = ops<SequenceOps>(place.type).size(place.address);
    return false;
  };
  if (auto done = Route(scripts, Walk::Purpose::read).follow(proxy, measure); !done) return failure(done);
  return size;
}

}  // namespace tain::detail::script
