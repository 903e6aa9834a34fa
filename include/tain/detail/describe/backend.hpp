// Chooses the backend. Each gives `undescribed`, `class_marks`, `outline`, `direct_bases`, `write_scope`,
// `write_arguments` and `is_file_local` for a class or enum.
#pragma once

#if defined(__cpp_impl_reflection)
#include <tain/detail/describe/reflection_backend.hpp>
#else
#include <tain/detail/describe/macro_backend.hpp>
#endif
