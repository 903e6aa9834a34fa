// as_link where it does not belong, and raw pointers without it.

#include <vector>

#include <tain/tain.hpp>

using namespace tain::annotations;

struct Knight {
  TAIN_CLASS(Knight)
#if CASE == 1
  // error: Knight::rank is as_link, but holds no raw pointer to a class
  TAIN_MEMBER(rank, saved, as_link) int rank = 0;
#elif CASE == 2
  // error: Knight::ranks is as_link, which is for raw pointers to classes
  TAIN_MEMBER(ranks, saved, as_link) std::vector<int*> ranks;
#elif CASE == 3
  // error: Knight::lord is or holds a raw pointer; mark it transient, mark it as_link
  TAIN_MEMBER(lord, saved) Knight* lord = nullptr;
#elif CASE == 4
  // error: mark it as_link if its object is saved with it
  TAIN_MEMBER(lord, saved, getter("lord")) Knight* lord() const;
  TAIN_MEMBER(set_lord, setter("lord")) void set_lord(Knight* lord);
#endif
};

const tain::Type& type = tain::type_of<Knight>();
