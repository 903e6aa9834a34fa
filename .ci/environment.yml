# The tools that .ci/run needs beyond cmake/environment.yml.
name: tain-ci
channels:
  - conda-forge
dependencies:
  - clangxx=22.1.0
  - clang-tools=22.1.0
  - compiler-rt=22.1.0
  # Clang's standard library: no newer than the one that cmake/environment.yml supplies at run time.
  - libstdcxx-devel_linux-64=16.2.0
  - shellcheck=0.11.0
