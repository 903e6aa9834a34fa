// Mistakes in calls of the typed API.
#include <tain/tain.hpp>
#include <utility>
#include <vector>

struct Point {
  float x = 0;
};
TAIN_DESCRIBE(Point, x)

struct Body : Point {
  TAIN_CLASS(Body, tain::bases<Point>)
  TAIN_MEMBER(speed, tain::getter("speed")) [[nodiscard]] float speed() const { return 2 * x; }
};

void use([[maybe_unused]] Point& point, [[maybe_unused]] Body& body,
         [[maybe_unused]] std::vector<Point>& points) {
#if CASE == 1
  // error: for_each_property takes a class with properties: no container, pointer, View or adapted type
  tain::for_each_property(points, [](auto, auto&) {});
#elif CASE == 2
  // error: for_each_property takes objects of one class, and then the callback
  tain::for_each_property(point, body, [](auto, auto&, auto&) {});
#elif CASE == 3
  // error: assignment of read-only reference
  tain::for_each_property(body, [](auto, auto& value) { value = 0; });
#elif CASE == 4
  // error: the callback of visit_each<T> takes a T&, or a const T& for a const object
  (void)tain::visit_each<float>(std::as_const(point), [](float&) {});
#else
  tain::for_each_property(point, [](auto, auto& value) { value = 0; });
  (void)tain::visit_each<float>(points, [](float&) {});
#endif
}
