channels:
  - conda-forge
dependencies:
  - emscripten=4.0.9
  - clangxx=21
  - clang-tools=21
  - compiler-rt=21
  - cxx-compiler
  - cmake>=3.29
  - ninja
  - catch2=3
  - nlohmann_json=3
  - nodejs=24
