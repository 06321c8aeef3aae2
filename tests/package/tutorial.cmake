# Follows docs/tutorial.md against an install, with the files as the page gives them.

include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)
install_and_move()

file(READ ${SOURCE}/docs/tutorial.md page)
string(REGEX MATCH "```cmake\n([^`]*)```" found "${page}")
file(WRITE ${WORK}/plate/CMakeLists.txt "${CMAKE_MATCH_1}")

# Builds a main.cpp that holds the named samples.
function(build_stage)
  file(WRITE ${WORK}/plate/main.cpp "")
  foreach(name IN LISTS ARGN)
    if(NOT page MATCHES "<!-- sample: tutorial-${name} -->\n```cpp\n([^`]*)```")
      message(FATAL_ERROR "The tutorial has no sample ${name}")
    endif()
    file(APPEND ${WORK}/plate/main.cpp "${CMAKE_MATCH_1}")
  endforeach()
  run(${CMAKE_COMMAND} -S plate -B plate/build "-DCMAKE_PREFIX_PATH=${PREFIX}" -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER=${COMPILER})
  run(${CMAKE_COMMAND} --build plate/build)
endfunction()

function(expect output code backend)
  run(${CMAKE_COMMAND} -E env YOKE_BACKEND=${backend} ${PYTHON} ${SOURCE}/tools/samples.py run tutorial-${output} ${code} plate/build/plate)
endfunction()

build_stage(first)
expect(first 0 cpu:2)
build_stage(step simulate buggy)
expect(buggy 0 cpu)
expect(caught 134 sim)
build_stage(step simulate fixed)
expect(fixed 0 sim)
build_stage(step simulate compared)
expect(compared 0 cpu)
build_stage(step simulate in-place)
expect(in-place 1 cpu)
