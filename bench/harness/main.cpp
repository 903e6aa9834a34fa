// The entry point of every topic's executable.

#include "harness/suite.hpp"

int main(int argc, char** argv) {
  bench::Suite suite{argc, argv};
  bench::run_topic(suite);
  return suite.finish();
}
