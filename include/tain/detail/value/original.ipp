// Defines what original.hpp and original_value.hpp declare.
#pragma once

#include <cstring>
#include <memory>
#include <new>

#include <tain/detail/value/checked_form.hpp>
#include <tain/detail/value/element_print.hpp>
#include <tain/detail/value/original_value.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE void Original::retain() noexcept { ++value_->shares; }

TAIN_DETAIL_ONCE void Original::release() noexcept {
  if (--value_->shares != 0) return;
  const std::unique_ptr<OriginalValue> value(value_);
  if (const Type* const type = value->type.get()) destroy(*type, value->address);
  ::operator delete(value->address, std::align_val_t{value->alignment});
}

TAIN_DETAIL_ONCE Original keep_original(const Type& type, const void* address, Naming naming) {
  const ReferringOps& referring = referring_ops_of(type);
  void* const storage = ::operator new(type.size(), std::align_val_t{type.alignment()});
  // Originals are compared by their bytes, padding included.
  std::memset(storage, 0, type.size());
  raw(type).construct(storage);
  Original original(new OriginalValue{{type, referring.library()},
                                      raw(type).key,
                                      type.size(),
                                      type.alignment(),
                                      storage,
                                      naming,
                                      referring.is_shared_ptr});
  referring.copy(storage, address);
  return original;
}

inline std::uint64_t digest_of_node(const Node& node) noexcept {
  std::uint64_t digest = stable_hash(stable_hash(node.text), static_cast<std::uint64_t>(node.kind));
  for (const Tree& item : node.items)
    digest = stable_hash(digest + stable_hash(item.key()), digest_of_node(raw(item)));
  return digest;
}

TAIN_DETAIL_ONCE void attach_original(Node& node, Original original) noexcept {
  original->digest = digest_of_node(node);
  node.original = std::move(original);
}

TAIN_DETAIL_ONCE Result<const void*> original_for(const Node& node, const Type& type) {
  const Original& original = node.original;
  if (!is_referring(type) || original->digest != digest_of_node(node)) return nullptr;
  if (original->key == raw(type).key && original->size == type.size() && !original->is_gone)
    return original->address;
  // A form that has an adapter of its own may be what the original is for.
  if (original->naming == Naming::named || shape(ops<FormOps>(type).form()) == Shape::form) return nullptr;
  return failure(ErrorCode::not_found, {"what it referred to had no name, and ",
                                        original->is_gone ? "went with its module" : "was of another type"});
}

TAIN_DETAIL_ONCE bool have_same_original(const Node& a, const Node& b) noexcept {
  const Original& one = a.original ? a.original : b.original;
  if (!a.original || !b.original) return !one || one->naming == Naming::named;
  return one->size == b.original->size && std::memcmp(one->address, b.original->address, one->size) == 0;
}

}  // namespace tain::detail
