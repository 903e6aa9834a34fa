// Applies a macro to each of up to 1,376 arguments.
#pragma once

// Each rescan takes 16 more arguments, and there are 86 rescans. Rescans are what costs compile time.
#define TAIN_DETAIL_EACH(m, ...) __VA_OPT__(TAIN_DETAIL_SCAN_64(TAIN_DETAIL_EACH_1(m, __VA_ARGS__)))

// clang-format off
#define TAIN_DETAIL_SCAN_64(...) \
  TAIN_DETAIL_SCAN_16(TAIN_DETAIL_SCAN_16(TAIN_DETAIL_SCAN_16(TAIN_DETAIL_SCAN_16(__VA_ARGS__))))
#define TAIN_DETAIL_SCAN_16(...) \
  TAIN_DETAIL_SCAN_4(TAIN_DETAIL_SCAN_4(TAIN_DETAIL_SCAN_4(TAIN_DETAIL_SCAN_4(__VA_ARGS__))))
#define TAIN_DETAIL_SCAN_4(...) \
  TAIN_DETAIL_SCAN(TAIN_DETAIL_SCAN(TAIN_DETAIL_SCAN(TAIN_DETAIL_SCAN(__VA_ARGS__))))
#define TAIN_DETAIL_SCAN(...) __VA_ARGS__

#define TAIN_DETAIL_PARENS ()
#define TAIN_DETAIL_EACH_AGAIN() TAIN_DETAIL_EACH_1
#define TAIN_DETAIL_EACH_1(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_2(m, __VA_ARGS__))
#define TAIN_DETAIL_EACH_2(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_3(m, __VA_ARGS__))
#define TAIN_DETAIL_EACH_3(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_4(m, __VA_ARGS__))
#define TAIN_DETAIL_EACH_4(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_5(m, __VA_ARGS__))
#define TAIN_DETAIL_EACH_5(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_6(m, __VA_ARGS__))
#define TAIN_DETAIL_EACH_6(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_7(m, __VA_ARGS__))
#define TAIN_DETAIL_EACH_7(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_8(m, __VA_ARGS__))
#define TAIN_DETAIL_EACH_8(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_9(m, __VA_ARGS__))
#define TAIN_DETAIL_EACH_9(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_10(m, __VA_ARGS__))
#define TAIN_DETAIL_EACH_10(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_11(m, __VA_ARGS__))
#define TAIN_DETAIL_EACH_11(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_12(m, __VA_ARGS__))
#define TAIN_DETAIL_EACH_12(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_13(m, __VA_ARGS__))
#define TAIN_DETAIL_EACH_13(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_14(m, __VA_ARGS__))
#define TAIN_DETAIL_EACH_14(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_15(m, __VA_ARGS__))
#define TAIN_DETAIL_EACH_15(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_16(m, __VA_ARGS__))
#define TAIN_DETAIL_EACH_16(m, a, ...) m(a) __VA_OPT__(TAIN_DETAIL_EACH_AGAIN TAIN_DETAIL_PARENS(m, __VA_ARGS__))
// clang-format on

// `a` and `(a, b, c)` become `a` and `a, b, c`.
#define TAIN_DETAIL_OPEN(item) TAIN_DETAIL_CALL(TAIN_DETAIL_DROP, TAIN_DETAIL_OPENER item)
#define TAIN_DETAIL_OPENER(...) TAIN_DETAIL_OPENER __VA_ARGS__
#define TAIN_DETAIL_DROP(...) TAIN_DETAIL_NO_##__VA_ARGS__
#define TAIN_DETAIL_NO_TAIN_DETAIL_OPENER
#define TAIN_DETAIL_CALL(m, ...) m(__VA_ARGS__)
#define TAIN_DETAIL_APPLY(m, ...) m(__VA_ARGS__)
