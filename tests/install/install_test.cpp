// Installs this build, and uses it as another project or a user without the checkout would.
#include <doctest/doctest.h>
#include <glib.h>

#include <array>
#include <filesystem>
#include <regex>
#include <string>

namespace {

namespace fs = std::filesystem;

// Runs `script` in the empty folder `name`, with $source, $build and $cuda of this build, and returns all that it
// prints. The folder is the same each time, so that ccache knows what is compiled there.
std::string shell(const std::string& name, const std::string& script) {
  const fs::path folder = fs::path(INKMEND_BUILD) / "install-test" / name;
  fs::remove_all(folder);
  fs::create_directories(folder);
  const std::string whole = "exec 2>&1; source=$1 build=$2 cuda=$3\n" + script;
  std::array<const char*, 8> words{"bash", "-ec", whole.c_str(), "test", INKMEND_SOURCE, INKMEND_BUILD, INKMEND_CUDA};
  g_autofree char* output = nullptr;
  int status = 0;
  REQUIRE(g_spawn_sync(folder.c_str(), const_cast<char**>(words.data()), nullptr, G_SPAWN_SEARCH_PATH, nullptr, nullptr,
                       &output, nullptr, &status, nullptr));
  INFO(std::string(output));
  REQUIRE(status == 0);
  return output;
}

void check_example_learns(const std::string& output) {
  std::smatch losses;
  REQUIRE(std::regex_search(output, losses, std::regex("loss (\\S+) to (\\S+) on")));
  // The noise alone is a mean error of 20 grey levels.
  CHECK(std::stod(losses[2]) < 0.75 * 20 / 255);
  CHECK(std::stod(losses[2]) < std::stod(losses[1]));
}

TEST_CASE("the installed program finds its own configs from any folder, also after a move") {
  const std::string output = shell("program", R"(
    cmake --install "$build" --prefix first --component program >/dev/null
    mv first 'moved é'
    ln -s "$PWD/moved é/bin/inkmend" link
    mkdir work && cd work
    ../link train configs/demo.yaml data.count=10 train.epochs=1 train.steps_per_epoch=2 --out run
    test -s run/report.html
    echo 'extends: configs/manuscript-small.yaml' >mine.yaml
    ../link synth mine.yaml data.count=10 --out set
    echo 'base: configs/form-demo.yaml' >mine.study.yaml
    ../link study mine.study.yaml --plan --out mine
    ../link study configs/papers/smoke.study.yaml --plan --out smoke)");
  for (const std::string name : {"demo", "manuscript-small", "form-demo", "papers/smoke.study"}) {
    CHECK_MESSAGE(output.find("moved é/share/inkmend/configs/" + name + ".yaml") != std::string::npos, output);
  }
  CHECK(output.find(INKMEND_SOURCE "/configs") == std::string::npos);
}

TEST_CASE("a user's own config comes before the shipped one of its name") {
  const std::string output = shell("own-config", R"(
    mkdir configs
    echo 'my_own_key: 1' >configs/demo.yaml
    ! "$build/inkmend" train configs/demo.yaml --out run)");
  CHECK(output.find("my_own_key") != std::string::npos);
}

TEST_CASE("another project trains its own model through find_package") {
  check_example_learns(shell("find-package", R"(
    cmake --install "$build" --prefix first --component library >/dev/null
    mv first prefix
    if grep -rF "$source" prefix/lib*/cmake; then exit 1; fi
    cmake -S "$source/examples/own_model" -B out -G Ninja -DCMAKE_PREFIX_PATH="$PWD/prefix"
    cmake --build out
    out/own_model)"));
}

TEST_CASE("a shared library in a subfolder of a C++17 project can hold the engine, and offers none of NVIDIA's names") {
  check_example_learns(shell("shared-library", R"sh(
    cmake --install "$build" --prefix prefix --component library >/dev/null
    mkdir plugin
    echo 'cmake_minimum_required(VERSION 3.22)
          project(outer LANGUAGES CXX)
          set(CMAKE_CXX_STANDARD 17)
          add_subdirectory(plugin)
          find_package(inkmend REQUIRED)
          add_executable(outer empty.cpp)
          target_link_libraries(outer PRIVATE plugin)' >CMakeLists.txt
    echo 'find_package(inkmend REQUIRED)
          add_library(plugin SHARED main.cpp)
          target_link_libraries(plugin PRIVATE inkmend::nn)' >plugin/CMakeLists.txt
    touch empty.cpp
    cp "$source/examples/own_model/main.cpp" plugin
    cmake -S . -B out -G Ninja -DCMAKE_PREFIX_PATH="$PWD/prefix" -DCMAKE_BUILD_TYPE=Debug
    cmake --build out
    if nm -D --defined-only out/plugin/libplugin.so | grep -E ' (cublas|cudnn|nccl)'; then exit 1; fi
    out/outer)sh"));
}

TEST_CASE("another project trains its own model through FetchContent, and builds only the engine") {
  check_example_learns(shell("fetch-content", R"(
    git init -q -b main repository
    cp -r "$source"/{CMakeLists.txt,autograd,cmake,kernels,nn,third_party} repository
    git -C repository add .
    git -C repository -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm engine
    cmake -S "$source/examples/own_model" -B out -G Ninja -DINKMEND_GIT="file://$PWD/repository" \
      -DINKMEND_CUDA="$cuda" -DCMAKE_CUDA_ARCHITECTURES=80-virtual
    cmake --build out --parallel 2
    out/own_model)"));
}

TEST_CASE("the Debian package holds the program and its configs, and depends on its libraries, fonts and languages" *
          doctest::skip(!fs::exists("/etc/debian_version"))) {
  const std::string output = shell("debian", R"(
    cpack --config "$build/CPackConfig.cmake" -B . -D CPACK_DEBIAN_COMPRESSION_TYPE=gzip
    dpkg-deb --field inkmend_*.deb Depends
    dpkg-deb --extract inkmend_*.deb root
    dpkg-deb --extract libinkmend-dev_*.deb root
    test -s root/usr/include/inkmend/nn/trainer.h
    if readelf -d root/usr/bin/inkmend | grep -E 'NEEDED.*lib(cublas|cuda|cudnn|nccl)'; then exit 1; fi
    root/usr/bin/inkmend doctor)");
  for (const char* part :
       {"libtesseract", "fonts-liberation2", "tesseract-ocr-bod", "root/usr/share/inkmend/configs"}) {
    CHECK_MESSAGE(output.find(part) != std::string::npos, output);
  }
}

}  // namespace
